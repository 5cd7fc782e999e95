package dev.waybill.micrometer;

import dev.waybill.Status;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The gauges of one name: one for each subscription, schedule or inbox in the last status. */
final class GaugeFamily {

    private final MultiGauge gauges;
    private final String label;
    private final Function<Status, Map<String, ? extends Number>> reading;
    private volatile Map<String, ? extends Number> values = Map.of();

    private GaugeFamily(MultiGauge gauges, String label, Function<Status, Map<String, ? extends Number>> reading) {
        this.gauges = gauges;
        this.label = label;
        this.reading = reading;
    }

    static List<GaugeFamily> all(MeterRegistry registry) {
        Table table = new Table(registry, new ArrayList<>());
        table.count("backlog", "Events still to be delivered, without the FAILED", Status.Subscription::backlog);
        table.count("retrying", "Events that wait for another attempt", Status.Subscription::retrying);
        table.count("waiting", "Events held back by an earlier one of their key", Status.Subscription::waiting);
        table.count("failed", "Events that are FAILED now", Status.Subscription::failed);
        table.add(
                named("oldest.age", "Age of the oldest event that is not done, FAILED ones included")
                        .baseUnit("seconds"),
                GaugeFamily::oldestSeconds);
        table.flag("paused", "1 if a person has paused it", Status.Subscription::paused);
        table.flag("unattended", "1 if no node serves it", Status.Subscription::unattended);
        table.flag("stalled", "1 if it has work and makes no progress", Status.Subscription::stalled);
        table.flag("service.down", "1 if its broker or service is down", each -> each.serviceDownSince() != null);
        table.scheduleFlag("overdue", "1 if an occurrence is over a minute late", Status.Schedule::overdue);
        table.scheduleFlag("paused", "1 if a person has paused it", Status.Schedule::paused);
        table.families.add(new GaugeFamily(
                MultiGauge.builder("waybill.inbox.set.aside")
                        .description("Incoming messages that wait for a person")
                        .register(registry),
                "inbox",
                Status::setAside));
        return List.copyOf(table.families);
    }

    void show(Status status) {
        values = reading.apply(status);
        // Gauges that exist stay, and read the new values: a scrape could miss one that was being replaced.
        List<MultiGauge.Row<?>> rows = new ArrayList<>();
        values.keySet().forEach(name -> rows.add(MultiGauge.Row.of(Tags.of(label, name), () -> valueOf(name))));
        gauges.register(rows);
    }

    void remove() {
        gauges.register(List.<MultiGauge.Row<?>>of());
    }

    private Number valueOf(String name) {
        Number value = values.get(name);
        return value != null ? value : Double.NaN;
    }

    private static double oldestSeconds(Status.Subscription subscription) {
        Duration oldest = subscription.oldest();
        return oldest == null ? 0 : oldest.toMillis() / 1000.0;
    }

    private static MultiGauge.Builder named(String name, String description) {
        return MultiGauge.builder("waybill.subscription." + name).description(description);
    }

    private record Table(MeterRegistry registry, List<GaugeFamily> families) {

        void count(String name, String description, ToDoubleFunction<Status.Subscription> value) {
            add(named(name, description), value);
        }

        void flag(String name, String description, Predicate<Status.Subscription> raised) {
            count(name, description, each -> raised.test(each) ? 1 : 0);
        }

        void scheduleFlag(String name, String description, Predicate<Status.Schedule> raised) {
            families.add(new GaugeFamily(
                    MultiGauge.builder("waybill.schedule." + name)
                            .description(description)
                            .register(registry),
                    "schedule",
                    status -> status.schedules().stream()
                            .collect(Collectors.toMap(Status.Schedule::name, each -> raised.test(each) ? 1 : 0))));
        }

        void add(MultiGauge.Builder gauge, ToDoubleFunction<Status.Subscription> value) {
            families.add(new GaugeFamily(
                    gauge.register(registry),
                    "subscription",
                    status -> status.subscriptions().stream()
                            .collect(Collectors.toMap(Status.Subscription::name, value::applyAsDouble))));
        }
    }
}
