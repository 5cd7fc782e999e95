package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventName;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.schema.Keyring.Use;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Messages that come with envelopes. The engine decides all this, so one database will do. */
class SealedBySenderTest extends Nodes {

    private final String envelope =
            keyring.seal("\"T1\"".getBytes(UTF_8), SealedValues.context(new EventName("/far", "1", ISSUED), "/taxId"));
    private final String sealed = "{\"total\":1,\"taxId\":\"" + envelope + "\"}";

    @Test
    void aKeyIsNeededWhileASetAsideMessageHasAValueUnderIt() {
        long old = KeyringTest.newest(keyring, Use.SEALING);
        Keyring added = keyring.withNewKey(Use.SEALING);
        Keyring rotated = added.withPrimary(KeyringTest.newest(added, Use.SEALING));

        intake(schemas(rotated)).accept(withoutIds(sealed));
        intake(schemas(null)).accept(withoutIds(sealed));

        PersonalData data = PersonalData.open(pool);
        assertThat(data.usesOfKey(old)).isEqualTo(8);
        assertThat(data.verify(rotated).problems()).isEmpty();
        assertThat(data.verify(rotated.without(old)).problems())
                .hasSize(8)
                .allMatch(line -> line.contains("key " + old));
    }

    @Test
    void aNodeWithoutKeysDoesNotSetAsideWhatIsOnlyPartlySealed() {
        Intake keyless = intake(schemas(null));

        for (IncomingMessage message : withoutIds(invoice(envelope))) {
            assertThatThrownBy(() -> keyless.accept(message)).hasMessageContaining("no keyring");
        }
        assertThat(keyless.accept(withoutIds(sealed))).containsOnly(Intake.Outcome.SET_ASIDE);
    }

    @Test
    void norWhatItCannotSeeToBeSealed() {
        Intake keyless = intake(schemas(null));
        String half = invoice(envelope);

        for (String data : List.of(half.substring(1), "name=" + NAME + "&taxId=" + envelope, "{\"in\":" + half + "}")) {
            assertThatThrownBy(() -> keyless.accept(withoutIds(data).get(0))).hasMessageContaining("no keyring");
        }
    }

    @Test
    void anErasedValueIsNullForAConsumerWithKeysAndNoMarks() {
        Schemas onlyKeys = Schemas.builder().keyring(keyring).build();
        intake(onlyKeys).accept(message("1", "ann", sealed));
        eraseAnn();

        start(builder -> builder.schemas(onlyKeys).listener(reader()));

        awaitReceived("{\"total\":1,\"taxId\":null}");
    }

    @Test
    void anErasedValueIsNullOnceItsTypeIsUnmarked() {
        intake(schemas(keyring)).accept(message("1", "ann", sealed));
        eraseAnn();
        PersonalData.open(pool).unmark(ISSUED, "No longer.");

        start(builder -> builder.listener(reader()));

        awaitReceived("{\"total\":1,\"taxId\":null}");
    }

    @Test
    void anErasedValueIsNullForANodeThatStartedBeforeTheMarkAndTextInOtherTypes() {
        Waybill early = start(builder -> builder.listener(reader()));
        early.operations().pause("reader");
        intake(schemas(keyring)).accept(message("1", "ann", sealed));
        publishBySql("not.sealed", "[\"$erased\"]");
        eraseAnn();

        early.operations().resume("reader");

        awaitReceived("{\"total\":1,\"taxId\":null}", "[\"$erased\"]");
    }

    private void eraseAnn() {
        PersonalData.open(pool).erase(Person.withKey("ann"), PersonalData.Undelivered.ERASE, "Asked.");
    }

    private Intake intake(Schemas schemas) {
        return start(builder ->
                        builder.schemas(schemas).inbox(Inbox.named("in")).publishOnly())
                .intake("in");
    }

    /** In binary mode, structured, in Base64, and with an attribute that keeps the type from being read. */
    private static List<IncomingMessage> withoutIds(String data) {
        return List.of(
                IncomingMessage.of(Map.of("type", ISSUED), Map.of(), null, data.getBytes(UTF_8)),
                structured("\"data\":" + data),
                structured("\"data_base64\":\"" + Base64.getEncoder().encodeToString(data.getBytes(UTF_8)) + '"'),
                structured("\"x\":{},\"data\":" + data));
    }

    private static IncomingMessage structured(String members) {
        String body = "{\"specversion\":\"1.0\",\"type\":\"" + ISSUED + "\"," + members + "}";
        return IncomingMessage.of(Map.of(), Map.of(), "application/cloudevents+json", body.getBytes(UTF_8));
    }
}
