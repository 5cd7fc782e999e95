package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Subscriber;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** For tests of tenants, with one subscription named s that may be of any kind. */
abstract class TenantContract extends Contract {

    enum Kind {
        TRANSACTIONAL,
        GROUPED,
        EXTERNAL,
        RELAY
    }

    interface Work {
        void with(Event<byte[]> event) throws InterruptedException;
    }

    /** What the subscription was given, in that order. */
    final Queue<Event<byte[]>> given = new ConcurrentLinkedQueue<>();

    Subscriber<?> subscription(Kind kind, Work work) {
        Work noting = event -> {
            work.with(event);
            given.add(event);
        };
        Listener listener = Listener.named("s").on(TYPE, byte[].class, (event, tx) -> noting.with(event));
        MemoryBroker broker = new MemoryBroker();
        broker.answer = event -> {
            noting.with(event);
            return Receipt.CONFIRMED;
        };
        return switch (kind) {
            case TRANSACTIONAL -> listener;
            case GROUPED -> listener.grouped();
            case EXTERNAL -> ExternalListener.named("s").on(TYPE, byte[].class, noting::with);
            case RELAY -> Relay.named("s").types(TYPE).to(broker);
        };
    }

    static List<NewEvent> eventsOf(String tenant, int count, int keys) {
        return events(count, keys).stream()
                .map(event -> event.withTenant(tenant))
                .toList();
    }

    /** Each as its tenant, a slash and its id. */
    List<String> givenNames() {
        return given.stream().map(event -> event.tenant() + "/" + event.id()).toList();
    }

    long givenOf(String tenant) {
        return given.stream().filter(event -> tenant.equals(event.tenant())).count();
    }

    void awaitGiven(String tenant, int count) {
        Wait.untilAsserted(() -> assertThat(givenOf(tenant)).isEqualTo(count));
    }

    void assertOnceInOrder() {
        assertThat(givenNames()).doesNotHaveDuplicates();
        given.stream()
                .collect(Collectors.groupingBy(event -> event.tenant() + "/" + event.key()))
                .forEach((key, events) -> assertThat(events.stream().map(event -> (int) event.version()))
                        .as(key)
                        .isEqualTo(
                                IntStream.rangeClosed(1, events.size()).boxed().toList()));
    }

    List<String> tenantsWithLanes() {
        return db.rows("SELECT DISTINCT tenant FROM waybill_cursor WHERE tenant <> '' ORDER BY 1");
    }

    void awaitOnlySharedLanes() {
        Wait.until(() -> {
            for (String lane : db.rows("SELECT first_bucket FROM waybill_cursor WHERE slow_until IS NOT NULL")) {
                db.execute("UPDATE waybill_cursor SET slow_until = NULL WHERE subscription_id = 1 AND first_bucket = "
                        + lane);
            }
            engine.sql.askForSurvey(db);
            return tenantsWithLanes().isEmpty();
        });
        assertThat(db.rows("SELECT DISTINCT without_tenants FROM waybill_cursor"))
                .containsExactly("");
        assertThat(db.number("SELECT sum(last_bucket - first_bucket + 1) FROM waybill_cursor"))
                .isEqualTo(1024);
    }
}
