package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.EventName;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake.Outcome;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.testing.Wait;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InboxSealingTest extends OnEachDatabase {

    @Test
    void whatComesInIsSealedFirstAndWhatWasTamperedWithIsFailed() throws SQLException {
        Collector broker = new Collector();
        Waybill node = start(builder ->
                builder.schemas(schemas(keyring)).inbox(Inbox.named("in")).listener(reader()));
        Waybill relay = start(builder -> builder.schemas(schemas(null)).relay(broker.relay()));
        String envelope = keyring.seal(
                "\"by the sender\"".getBytes(UTF_8),
                SealedValues.context(new EventName("/far", "sealed", ISSUED), "/taxId"));
        String invalid = "{\"nom\": \"" + NAME + "\", \"taxId\": \"" + TAX_ID + "\"}";

        assertThat(node.intake("in")
                        .accept(List.of(
                                message("clear", "k1", invoice(TAX_ID)),
                                message("sealed", "k2", invoice(envelope)),
                                message("moved", "k3", invoice(envelope)),
                                message("invalid", "k4", invalid))))
                .containsOnly(Outcome.STORED);

        awaitReceived(invoice(TAX_ID), invoice("by the sender"));
        assertThat(awaitFailed(3))
                .extracting(
                        failed -> failed.subscription() + " " + failed.event().id() + " " + failed.error())
                .anyMatch(line -> line.startsWith("reader moved") && line.contains("\"/taxId\" cannot be opened"))
                .anyMatch(line -> line.startsWith("reader invalid") && line.contains("it lacks \"total\""))
                .anyMatch(line -> line.startsWith("relay invalid") && line.contains("sealed whole"));
        Wait.until(() -> broker.events.size() == 3);
        assertThat(stored()).doesNotContain(NAME, TAX_ID);
        PersonalData data = PersonalData.open(pool);
        assertThat(data.find(Person.withField("taxId", TAX_ID, keyring)))
                .extracting(EventName::id)
                .containsExactly("clear", "invalid");
        assertThat(data.find(Person.withField("taxId", "by the sender", keyring)))
                .extracting(EventName::id)
                .containsExactly("sealed");
        assertThat(relay.health().problems()).isEmpty();
    }

    @Test
    void whatIsSetAsideIsSealedWholeAndCanBeTakenInOrErased() throws SQLException {
        Waybill keyless = start(builder -> builder.inbox(Inbox.named("in")).publishOnly());
        Waybill node = start(builder ->
                builder.schemas(schemas(keyring)).inbox(Inbox.named("in")).listener(reader()));
        db.execute("INSERT INTO waybill_pruned_claims (source, sender_key, highest_version, latest_time, pruned_at)"
                + " SELECT '/far', 0, 0, '2002-01-01', applied_at FROM waybill_migration WHERE version = 1");
        List<IncomingMessage> messages = List.of(
                old(message("old", "k1", invoice(TAX_ID))),
                old(message("other", "k2", invoice("other"))),
                message("broken", "k3", invoice(TAX_ID).substring(1)),
                message("keyed", TAX_ID, invoice(TAX_ID)),
                IncomingMessage.unreadable("It has no attributes.", Map.of(), NAME.getBytes(UTF_8)));
        for (IncomingMessage each : List.of(messages.get(0), messages.get(2), message("new", "k", invoice(TAX_ID)))) {
            assertThatExceptionOfType(WaybillException.class)
                    .isThrownBy(() -> keyless.intake("in").accept(each))
                    .withMessageContaining("no keyring");
        }

        assertThat(node.intake("in").accept(messages)).containsOnly(Outcome.SET_ASIDE);

        assertThat(stored()).doesNotContain(NAME, TAX_ID);
        List<Long> ids =
                node.operations().setAside(0, 10).stream().map(SetAside::id).toList();
        PersonalData data = PersonalData.open(pool);
        assertThat(data.verify(keyring).opened()).isEqualTo(5);
        assertThat(data.usesOfKey(KeyringTest.newest(keyring, Keyring.Use.SEALING)))
                .isEqualTo(5);
        assertThatIllegalStateException()
                .isThrownBy(() -> keyless.operations().takeIn(ids.get(1)))
                .withMessageContaining("no keyring");
        assertThat(node.operations().takeIn(ids.get(1))).contains(Outcome.STORED);
        awaitReceived(invoice("other"));

        PersonalData.Erasure erasure =
                data.erase(Person.withField("taxId", TAX_ID, keyring), PersonalData.Undelivered.ERASE, "Asked.");
        assertThat(erasure.setAside()).containsExactly(ids.get(0));
        assertThat(erasure.unattributed()).isEqualTo(ids.subList(2, 5));
        data.erase(Person.withKey("k3"), PersonalData.Undelivered.ERASE, "Asked.");
        assertThat(node.operations().setAside(0, 10)).extracting(SetAside::id).isEqualTo(ids.subList(3, 5));
    }

    private static IncomingMessage old(IncomingMessage message) {
        Map<String, String> attributes = new HashMap<>(message.attributes());
        attributes.put("time", "2001-01-01T00:00:00Z");
        return IncomingMessage.of(attributes, Map.of(), message.contentType(), message.body());
    }
}
