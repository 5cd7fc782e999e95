package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventName;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.SetAside;
import dev.waybill.Waybill;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Copies from before a field was marked, and index entries that outlast their values. */
class LeftoversTest extends OnEachDatabase {

    private final Person ann = Person.withField("taxId", TAX_ID, keyring);

    @Test
    void eventsAndErrorsFromBeforeTheMarkAreErasedByField() throws SQLException {
        Waybill early = start(builder -> builder.listener(Listener.named("l").on("*", String.class, (event, tx) -> {
            throw new IllegalStateException(
                    "Cannot take " + (event.payload().contains(NAME) ? NAME : "") + " " + event.payload());
        })));
        publish(early, event("skipped", TAX_ID));
        early.operations().skip(awaitFailed(1).get(0), "Hopeless.");
        publish(early, event("failed", TAX_ID));
        publish(early, NewEvent.json(ISSUED, "{\"total\":1}"));
        publish(early, NewEvent.json(ISSUED, "{\"total\":1,\"taxId\":\"Bob's\"}"));
        awaitFailed(3);
        start(builder -> builder.schemas(schemas(null)).publishOnly());

        Erasure erasure = erase(ann);

        assertThat(erasure.erased()).extracting(EventName::id).containsExactly("skipped", "failed");
        assertThat(erasure.unopened()).isEmpty();
        assertThat(stored()).doesNotContain(NAME, TAX_ID);
        assertThat(awaitFailed(3))
                .anyMatch(failed -> failed.error().contains("was erased"))
                .anyMatch(failed -> failed.error().contains("Bob's"));
    }

    @Test
    void messagesThatWereSetAsideBeforeTheMarkAreDeletedOrListed() {
        Waybill early = start(builder -> builder.inbox(Inbox.named("in")).publishOnly());
        early.intake("in")
                .accept(List.of(
                        withoutId(Map.of("type", ISSUED, "partitionkey", "ann")),
                        withoutId(Map.of("type", ISSUED, "partitionkey", "bob")),
                        withoutId(Map.of()),
                        withoutId(Map.of("type", "not.sealed", "partitionkey", "ann"))));
        List<Long> ids =
                early.operations().setAside(0, 9).stream().map(SetAside::id).toList();
        start(builder -> builder.schemas(schemas(null)).publishOnly());

        assertThat(erase(ann).unattributed()).isEqualTo(ids.subList(0, 3));
        Erasure byKey = erase(Person.withKey("ann"));

        assertThat(byKey.setAside()).containsExactly(ids.get(0));
        assertThat(byKey.unattributed()).containsExactly(ids.get(2));
        assertThat(early.operations().setAside(0, 9)).extracting(SetAside::id).isEqualTo(ids.subList(1, 4));
    }

    @Test
    void anEntryDoesNotCondemnAnotherEventWithItsId() throws SQLException {
        Waybill node = start(builder -> builder.schemas(schemas(keyring)).publishOnly());
        publish(node, event("cancelled", TAX_ID).scheduledAfter(Duration.ofDays(1)));
        node.inTransaction(tx -> tx.cancel("cancelled"));
        publish(node, event("cancelled", "Bob's").scheduledAfter(Duration.ofDays(1)));
        publish(node, event("repeated", "Bob's"));
        publish(node, event("repeated", TAX_ID));
        PersonalData data = PersonalData.open(pool);

        assertThat(data.find(ann)).isEmpty();
        assertThat(erase(ann).erased()).isEmpty();

        assertThat(stored()).doesNotContain(keyring.index("taxId", TAX_ID), "$erased");
        assertThat(data.find(Person.withField("taxId", "Bob's", keyring)))
                .extracting(EventName::id)
                .containsExactly("cancelled", "repeated");
    }

    @Test
    void anEntryThatARepeatBringsBackIsErasedAgain() {
        Waybill node = start(builder -> builder.schemas(schemas(keyring)).publishOnly());
        NewEvent event = event("1", TAX_ID).withKey("ann");
        publish(node, event);
        erase(ann);

        for (Person person : List.of(ann, Person.withKey("ann"))) {
            publish(node, event);
            erase(person);
            assertThat(db.number("SELECT COUNT(*) FROM waybill_blind_index")).isZero();
        }
    }

    private Erasure erase(Person person) {
        return PersonalData.open(pool).erase(person, Undelivered.ERASE, "Asked.");
    }

    private static NewEvent event(String id, String taxId) {
        return NewEvent.json(ISSUED, invoice(taxId)).withId(id);
    }

    private static IncomingMessage withoutId(Map<String, String> attributes) {
        return IncomingMessage.of(attributes, Map.of(), null, invoice(TAX_ID).getBytes(UTF_8));
    }
}
