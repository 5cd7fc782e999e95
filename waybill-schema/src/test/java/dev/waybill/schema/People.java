package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import dev.waybill.EventType;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.PersonalData.Erasure;
import dev.waybill.PersonalData.Undelivered;
import dev.waybill.Sensitive;
import dev.waybill.Subject;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Wait;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Events about subjects, and nodes with the keyring. */
abstract class People extends Nodes {

    static final String ANN = "ann@shop.example";
    static final String BOB = "bob@shop.example";

    record Party(
            @Subject @Sensitive String email,
            @Sensitive(blindIndex = true) String name) {}

    @EventType("money.sent")
    record MoneySent(long cents, Party payer, Party payee) {}

    @EventType("reminder.due")
    record ReminderDue(@Subject String customer, @Sensitive String name) {}

    static MoneySent annPaysBob() {
        return new MoneySent(5, new Party(ANN, NAME), new Party(BOB, "Bobbington"));
    }

    static NewEvent reminder(String id, String customer) {
        return NewEvent.of(new ReminderDue(customer, NAME)).withId(id);
    }

    static String reminded(String customer, String name) {
        return "{\"customer\":\"" + customer + "\",\"name\":" + (name == null ? null : '"' + name + '"') + "}";
    }

    /** What a broker would hand to an inbox. */
    static IncomingMessage copyOf(Event<byte[]> event) {
        return IncomingMessage.of(
                Map.of("specversion", "1.0", "id", event.id(), "source", event.source(), "type", event.type()),
                Map.of(),
                "application/json",
                event.payload());
    }

    static IncomingMessage incoming(String id, String body) {
        return IncomingMessage.of(
                Map.of("specversion", "1.0", "id", id, "source", "/far", "type", "reminder.due", "partitionkey", "k"),
                Map.of(),
                "application/json",
                body.getBytes(UTF_8));
    }

    static WaybillBuilder with(Keyring keys, WaybillBuilder builder) {
        return builder.schemas(Schemas.builder().keyring(keys).build())
                .eventType("money.sent", MoneySent.class)
                .eventType("reminder.due", ReminderDue.class);
    }

    Waybill startWithKeys(UnaryOperator<WaybillBuilder> settings) {
        return start(builder -> settings.apply(with(keyring, builder)));
    }

    Person subject(String id) {
        return Person.withSubject(id, keyring);
    }

    Erasure erase(Person person) {
        return PersonalData.open(pool).erase(person, Undelivered.LEAVE, "Asked.");
    }

    long liveKeys() {
        return db.number("SELECT COUNT(*) FROM waybill_subject_key WHERE wrapped IS NOT NULL");
    }

    void awaitIdle(Waybill node, int events) {
        Wait.until(() -> received.size() >= events
                && node.operations().status().subscriptions().stream().allMatch(each -> each.backlog() == 0));
    }
}
