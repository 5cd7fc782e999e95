package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.EventName;
import dev.waybill.Inbox;
import dev.waybill.Intake;
import dev.waybill.NewEvent;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.schema.Keyring.Use;
import dev.waybill.testing.Wait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PersonalDataTest extends OnEachDatabase {

    private static final String WITHOUT = "{\"total\": 10.50, \"name\": null, \"taxId\": null}";

    @Test
    void anErasureLeavesWhatIsUndeliveredUnlessForced() throws SQLException {
        Waybill node = start(builder -> builder.schemas(schemas(keyring)).listener(reader()));
        publish(node, event("done", "ann", TAX_ID));
        publish(node, event("bob's", "bob", "other"));
        awaitIdle(node);
        node.operations().pause("reader");
        publish(node, event("queued", "ann", TAX_ID));
        publish(node, event("later", "ann", TAX_ID).scheduledAfter(Duration.ofDays(1)));
        PersonalData data = PersonalData.open(pool).as("dpo");
        Person ann = Person.withField("taxId", "de811907980", keyring);

        assertThat(data.preview(ann, Undelivered.LEAVE).erased())
                .extracting(EventName::id)
                .containsExactly("done");
        assertThat(data.verify(keyring).opened()).isEqualTo(8);
        Erasure gentle = data.erase(ann, Undelivered.LEAVE, "Request 1.");
        assertThat(gentle.erased()).extracting(EventName::id).containsExactly("done");
        assertThat(gentle.undelivered()).extracting(EventName::id).containsExactly("later", "queued");
        assertThat(data.find(ann)).isEqualTo(gentle.undelivered());

        assertThat(data.erase(Person.withKey("ann"), Undelivered.ERASE, "Request 2.")
                        .erased())
                .isEqualTo(gentle.undelivered());
        assertThat(data.erase(ann, Undelivered.ERASE, "Request 3.").erased()).isEmpty();

        assertThat(data.verify(keyring).opened()).isEqualTo(2);
        assertThat(db.number("SELECT COUNT(*) FROM waybill_blind_index")).isEqualTo(1);
        assertThat(node.operations().actions(Long.MAX_VALUE, 3))
                .extracting(
                        action -> String.join("|", action.actor(), action.action(), action.detail(), action.reason()))
                .containsExactly(
                        "dpo|erase|0 events with one value of \"taxId\"|Request 3.",
                        "dpo|erase|2 events with the key \"ann\"|Request 2.",
                        "dpo|erase|1 event with one value of \"taxId\"; 2 undelivered were left|Request 1.");
        assertThat(stored()).doesNotContain(keyring.index("taxId", TAX_ID));
        node.operations().resume("reader");
        awaitReceived(invoice(TAX_ID), invoice("other"), WITHOUT);
    }

    @Test
    void whatWasStoredBeforeItWasMarkedIsErasedToo() throws SQLException {
        publish(start(WaybillBuilder::publishOnly), event("early", "ann", TAX_ID));
        start(builder -> builder.schemas(schemas(null)).publishOnly());
        assertThat(stored()).contains(NAME);

        assertThat(PersonalData.open(pool)
                        .erase(Person.withKey("ann"), Undelivered.LEAVE, "Asked.")
                        .erased())
                .hasSize(1);

        assertThat(stored()).contains("10.50").doesNotContain(NAME, TAX_ID);
    }

    @Test
    void whatCameThroughANodeWithoutKeysIsIndexedBeforeAnErasure() {
        Intake intake = start(builder ->
                        builder.schemas(schemas(null)).inbox(Inbox.named("in")).publishOnly())
                .intake("in");
        Map.of("ours", keyring, "theirs", Keyring.generate()).forEach((id, keys) -> {
            String envelope = keys.seal(
                    ('"' + TAX_ID + '"').getBytes(UTF_8),
                    SealedValues.context(new EventName("/far", id, ISSUED), "/taxId"));
            intake.accept(message(id, id, "{\"total\":1,\"taxId\":\"" + envelope + "\"}"));
        });

        Erasure erasure =
                PersonalData.open(pool).erase(Person.withField("taxId", TAX_ID, keyring), Undelivered.LEAVE, "Asked.");

        assertThat(erasure.erased()).extracting(EventName::id).containsExactly("ours");
        assertThat(erasure.unopened()).extracting(EventName::id).containsExactly("theirs");
    }

    @Test
    void eventsAreFoundAcrossARotationAndOldKeysAreNeededUntilPruned() {
        Keyring added = keyring.withNewKey(Use.SEALING).withNewKey(Use.INDEX);
        Keyring rotated = added.withPrimary(KeyringTest.newest(added, Use.SEALING))
                .withPrimary(KeyringTest.newest(added, Use.INDEX));
        Waybill old = start(builder -> builder.schemas(schemas(keyring)).publishOnly());
        publish(old, event("before", "ann", TAX_ID));
        publish(old, event("cancelled", "ann", "other").scheduledAfter(Duration.ofDays(1)));
        old.inTransaction(tx -> tx.cancel("cancelled"));
        Waybill node = start(builder -> builder.schemas(schemas(rotated)).listener(reader()));
        publish(node, event("after", "ann", TAX_ID).scheduledAfter(Duration.ofDays(1)));
        awaitIdle(node);
        PersonalData data = PersonalData.open(pool);

        assertThat(data.find(Person.withField("taxId", TAX_ID, rotated)))
                .extracting(EventName::id)
                .containsExactly("after", "before");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.find(Person.withField("taxId", TAX_ID, keyring)))
                .withMessageContaining("[" + KeyringTest.newest(added, Use.INDEX) + "], which this keyring lacks");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> data.find(Person.withField("taxid", TAX_ID, rotated)))
                .withMessageContaining("There are: [taxId]");
        assertThat(data.verify(rotated).problems()).isEmpty();
        assertThat(data.verify(keyring).problems()).hasSize(3).last().asString().contains("\"after\"", "needs the key");
        assertThat(keyring.keys()).extracting(key -> data.usesOfKey(key.id())).containsExactly(1L, 2L);

        node.operations().setRetention(Duration.ZERO, Duration.ofDays(1));
        node.operations().prune();

        assertThat(keyring.keys()).extracting(key -> data.usesOfKey(key.id())).containsExactly(0L, 0L);
        assertThat(data.find(Person.withField("taxId", TAX_ID, rotated)))
                .extracting(EventName::id)
                .containsExactly("after");
    }

    private static NewEvent event(String id, String key, String taxId) {
        return NewEvent.json(ISSUED, invoice(taxId)).withId(id).withKey(key);
    }

    /** The first event, and all that were published with it, are applied. */
    private void awaitIdle(Waybill node) {
        Wait.until(() -> !received.isEmpty()
                && node.operations().status().subscriptions().get(0).backlog() == 0);
    }
}
