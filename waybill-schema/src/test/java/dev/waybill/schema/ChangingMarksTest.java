package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventName;
import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.Replay;
import dev.waybill.Waybill;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.testing.Wait;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Nodes and senders that disagree about what is sensitive. The engine decides all this, so one database will do. */
class ChangingMarksTest extends Nodes {

    private static final String NARROW = "{'properties':{'who':{'properties':{'mail':{MARK,'format':'email'}}}}}";
    private static final String WIDE = "{'properties':{'who':{MARK}}}";
    private static final String UNMARKED = NARROW.replace("MARK,", "");
    private static final String PAYLOAD = "{\"who\": {\"mail\": \"ann@shop.example\", \"name\": \"" + NAME + "\"}}";

    @Test
    void aWiderMarkSealsAroundANarrowerOneAndBothComeBack() throws SQLException {
        Keyring foreign = Keyring.generate();
        Waybill old = start(builder -> builder.schemas(with(NARROW, keyring)).publishOnly());
        Waybill wide = start(builder ->
                builder.schemas(with(WIDE, keyring)).inbox(Inbox.named("in")).listener(reader()));

        publish(old, NewEvent.json(ISSUED, PAYLOAD));
        wide.intake("in").accept(List.of(sealedBy(keyring, "ours"), sealedBy(foreign, "theirs")));

        awaitReceived(PAYLOAD, PAYLOAD);
        long missing = KeyringTest.newest(foreign, Keyring.Use.SEALING);
        assertThat(awaitFailed(1).get(0).error()).contains("needs the key " + missing);
        assertThat(PersonalData.open(pool).usesOfKey(missing)).isEqualTo(1);
        assertThat(stored()).doesNotContain(NAME, "ann@");
    }

    @Test
    void aRunningRelayLearnsOfNewMarks() {
        Collector broker = new Collector();
        start(builder -> builder.schemas(with(UNMARKED, null)).relay(broker.relay()));
        publish(start(builder -> builder.schemas(with(NARROW, keyring)).publishOnly()), NewEvent.json(ISSUED, PAYLOAD));
        Wait.until(() -> broker.events.size() == 1);

        start(builder -> builder.schemas(with(WIDE, null)).publishOnly());
        publish(start(builder -> builder.schemas(with(WIDE, keyring)).publishOnly()), NewEvent.json(ISSUED, PAYLOAD));
        Wait.until(() -> broker.events.size() == 2);
        Operations.open(pool).replay(Replay.from("relay", 1));

        Wait.until(() -> broker.events.size() == 4);
    }

    @Test
    void aNodeWithoutKeysNeverHandsOverAnEnvelopeAsAValue() {
        Waybill keyless = start(builder -> builder.listener(
                ExternalListener.named("mail").on("*", String.class, event -> received.add(event.payload()))));
        start(builder -> builder.schemas(with(NARROW, keyring))
                        .inbox(Inbox.named("in"))
                        .publishOnly())
                .intake("in")
                .accept(message("1", "k", PAYLOAD));
        assertThat(awaitFailed(1).get(0).error()).contains("has no keyring");

        keyless.close();
        PersonalData.open(pool).unmark(ISSUED, "No longer.");
        start(builder -> builder.listener(reader()));

        assertThat(awaitFailed(2)).allMatch(failed -> failed.error().contains("has no keyring"));
        assertThat(received).isEmpty();
    }

    @Test
    void anEnvelopeInATypeWithoutMarksIsTextAndNeedsNoSecondConnection() {
        String payload = "{\"own\": \"" + keyring.seal("x", "a table") + "\"}";
        pool = db.pool(1);
        Waybill node = start(builder ->
                builder.maxConnections(1).schemas(with(NARROW, keyring)).listener(reader()));

        publish(node, NewEvent.json("a.b", payload));

        awaitReceived(payload);
        assertThat(PersonalData.open(pool).verify(keyring).problems()).isEmpty();
        assertThat(PersonalData.open(pool).verify(Keyring.generate()).failed()).isEqualTo(1);
    }

    @Test
    void aNodeWithoutKeysKeepsWhatItsSenderSealedWhereAnErasureFindsIt() {
        Intake intake = start(builder -> builder.schemas(with(NARROW, null))
                        .inbox(Inbox.named("in"))
                        .publishOnly())
                .intake("in");
        IncomingMessage sealed = sealedBy(keyring, "1");
        String structured = "{\"specversion\":\"1.0\",\"type\":\"" + ISSUED + "\",\"x\":{},\"data\":" + PAYLOAD + "}";

        assertThat(intake.accept(IncomingMessage.of(
                        Map.of("type", ISSUED, "partitionkey", "ann"), Map.of(), null, sealed.body())))
                .isEqualTo(Intake.Outcome.SET_ASIDE);
        assertThatThrownBy(() -> intake.accept(IncomingMessage.of(
                        Map.of(), Map.of(), "application/cloudevents+json", structured.getBytes(UTF_8))))
                .hasMessageContaining("no keyring");

        assertThat(PersonalData.open(pool)
                        .erase(Person.withKey("ann"), Undelivered.ERASE, "Asked.")
                        .setAside())
                .hasSize(1);
        assertThat(db.number("SELECT count(*) FROM waybill_set_aside")).isZero();
    }

    @Test
    void aPayloadFullOfViolationsIsRefusedInBrief() {
        Waybill node = start(builder -> builder.schemas(with("{'items':{MARK,'type':'string'}}", keyring)));

        assertThatThrownBy(() -> publish(node, NewEvent.json(ISSUED, "[" + "1,".repeat(9_999) + "1]")))
                .hasMessageEndingWith("\"/4\" fails type \"string\"; and more.");
    }

    @Test
    void aPayloadWithTooManyEnvelopesToFindHoldsUpNoOther() {
        Collector broker = new Collector();
        start(builder -> builder.schemas(with(NARROW, keyring))
                .listener(reader().lanes(1))
                .relay(broker.relay().lanes(1)));
        String envelopes = String.join(",", Collections.nCopies(3000, '"' + keyring.seal("", "") + '"'));

        publishBySql(ISSUED, "{\"" + "n".repeat(40_000) + "\":[" + envelopes + "]}");
        publishBySql(ISSUED, "{}");

        awaitReceived("{}");
        awaitFailed(2);
        Wait.until(() -> broker.events.size() == 1);
        assertThat(PersonalData.open(pool).verify(keyring).problems())
                .singleElement()
                .asString()
                .contains("cannot be checked");
    }

    private static Schemas with(String schema, Keyring keys) {
        return schemas(Shorthand.json(schema), keys);
    }

    private static IncomingMessage sealedBy(Keyring keys, String id) {
        String envelope = keys.seal(
                "\"ann@shop.example\"".getBytes(UTF_8),
                SealedValues.context(new EventName("/far", id, ISSUED), "/who/mail"));
        return message(id, id, PAYLOAD.replace("ann@shop.example", envelope));
    }
}
