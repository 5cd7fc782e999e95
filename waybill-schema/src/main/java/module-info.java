/** Validates payloads against JSON Schemas, and seals personal data field by field. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("requires-transitive-automatic") // A key management service is given as Tink's Aead.
module dev.waybill.schema {
    requires transitive dev.waybill;
    requires transitive com.google.crypto.tink;
    requires com.fasterxml.jackson.databind;
    requires com.networknt.schema;
    requires org.apache.commons.text;

    exports dev.waybill.schema;

    uses com.google.crypto.tink.KmsClient;
}
