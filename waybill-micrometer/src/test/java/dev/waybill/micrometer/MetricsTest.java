package dev.waybill.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.WaybillBuilder;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MetricsTest extends Rig {

    @Test
    void eachKindOfSubscriptionCountsDeliveriesRetriesAndFailures() {
        waybill = counted()
                .listener("ledger", TYPE, (event, tx) -> refuseTheBad(event))
                .listener(ExternalListener.named("mail").on(TYPE, byte[].class, MetricsTest::refuseTheBad))
                .relay(Relay.named("broker").types(TYPE).to(new Broker()))
                .start();

        publish(event("first"));
        publish(event("bad"), event("second"));

        for (String name : List.of("ledger", "mail", "broker")) {
            await(series("events_failed_total", name), 1);
            await(series("delivery_latency_seconds_count", name), 2);
            assertThat(scrape())
                    .containsEntry(series("events_delivered_total", name), 2.0)
                    .containsEntry(series("events_retries_total", name), 2.0)
                    .containsEntry(series("events_duplicates_total", name), 0.0);
        }
        assertThat(scrape())
                .containsEntry("waybill_events_published_total{type=\"invoice.paid\"}", 3.0)
                .containsEntry(calls("count", "success", "mail"), 2.0)
                .containsEntry(calls("count", "error", "mail"), 3.0)
                .containsEntry(calls("count", "success", "ledger"), 2.0)
                .containsEntry(calls("count", "error", "ledger"), 3.0)
                .doesNotContainKey(calls("count", "success", "broker"));
    }

    @Test
    void aListenersTimeIncludesItsWork() {
        waybill = counted()
                .listener("ledger", TYPE, (event, tx) -> db.execute("SELECT pg_sleep(0.05)"))
                .start();

        publish(event("slow"));

        await(series("delivery_latency_seconds_count", "ledger"), 1);
        assertThat(scrape().get(calls("sum", "success", "ledger"))).isGreaterThanOrEqualTo(0.05);
        // A timer counts before it adds to its sum.
        Wait.untilAsserted(() -> assertThat(scrape().get(series("delivery_latency_seconds_sum", "ledger")))
                .isGreaterThanOrEqualTo(0.049));
    }

    @Test
    void repeatsThatAnInboxOrAListenerStopsAreCounted() {
        waybill = counted()
                .inbox(Inbox.named("shop"))
                .listener("ledger", TYPE, NOTHING)
                .start();

        waybill.intake("shop").accept(message("once", Map.of()));
        waybill.intake("shop").accept(List.of(message("once", Map.of()), message("once", Map.of())));
        await(series("events_delivered_total", "ledger"), 1);
        publish(event("once").withSource("/shop"));

        await(series("events_duplicates_total", "ledger"), 1);
        assertThat(scrape())
                .containsEntry(series("events_duplicates_total", "shop"), 2.0)
                .containsEntry(series("events_delivered_total", "ledger"), 1.0)
                .doesNotContainKey(series("events_delivered_total", "shop"));
    }

    @Test
    void typesMadeFromDataShareOneLabel() {
        waybill = counted().start();

        publish(IntStream.range(0, 150)
                .mapToObj(n -> NewEvent.json("order.n" + n, "{}"))
                .toArray(NewEvent[]::new));
        publish(NewEvent.json("order.n0", "{}"));

        assertThat(scrape())
                .hasSize(101)
                .containsEntry("waybill_events_published_total{type=\"*\"}", 50.0)
                .containsEntry("waybill_events_published_total{type=\"order.n0\"}", 2.0);
    }

    @Test
    void timesFarOffAreCountedAndDoNotSwampTheLatency() {
        waybill = counted().listener("ledger", TYPE, NOTHING).start();

        publish(
                event("ancient").withTime(Instant.parse("1500-01-01T00:00:00Z")),
                event("ahead").withTime(Instant.parse("9000-01-01T00:00:00Z")));

        await(series("delivery_latency_seconds_count", "ledger"), 2);
        await(series("delivery_latency_seconds_sum", "ledger"), 86_400);
    }

    private WaybillBuilder counted() {
        return node().observer(WaybillMetrics.in(registry));
    }

    private static String calls(String statistic, String outcome, String subscription) {
        return "waybill_listener_duration_seconds_%s{outcome=\"%s\",subscription=\"%s\"}"
                .formatted(statistic, outcome, subscription);
    }

    private static void refuseTheBad(Event<?> event) {
        if (event.id().equals("bad")) {
            throw new IllegalStateException("refused");
        }
    }

    private static final class Broker implements Destination {

        @Override
        public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
            return events.stream()
                    .map(event -> event.id().equals("bad")
                            ? new Receipt.Refused(new IllegalStateException("refused"), false)
                            : Receipt.CONFIRMED)
                    .toList();
        }

        @Override
        public void check() {}

        @Override
        public void close() {}
    }
}
