/** Validates payloads against JSON Schemas, and seals personal data field by field. */
@org.jspecify.annotations.NullMarked
@SuppressWarnings("requires-transitive-automatic") // A key management service is given as Tink's Aead.
module dev.waybill.schema {
    requires transitive dev.waybill;
    requires transitive com.google.crypto.tink;
    requires com.fasterxml.jackson.databind;
    requires com.networknt.schema;
    requires java.net.http;
    requires org.apache.commons.text;
    requires org.slf4j;

    exports dev.waybill.schema;

    uses com.google.crypto.tink.KmsClient;
}
