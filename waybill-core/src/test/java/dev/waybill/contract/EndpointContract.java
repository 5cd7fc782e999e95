package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EndpointDelivery;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;

/** For tests of endpoints, with one relay named hooks. */
abstract class EndpointContract extends Contract {

    static final Retry PATIENT = new Retry(100_000, Duration.ofMillis(5), Duration.ofMillis(20));
    static final Retry TOMORROW = new Retry(100, Duration.ofDays(2), Duration.ofDays(2));

    final Customers customers = new Customers();

    Relay hooks(Retry retry) {
        return Relay.named("hooks").types("*").retry(retry).to(customers);
    }

    static String add(Endpoints endpoints, String host) {
        return endpoints.add("hooks", EndpointSettings.to("https://" + host)).id();
    }

    /** Oldest first, each as its event's id and its state. */
    static List<String> log(Endpoints endpoints, String id) {
        return endpoints.deliveries(id, Long.MAX_VALUE, 1000).stream()
                .sorted(Comparator.comparing(delivery -> delivery.event().position()))
                .map(delivery -> delivery.event().id() + " " + delivery.state())
                .toList();
    }

    static void awaitLog(Endpoints endpoints, String id, String... lines) {
        Wait.untilAsserted(() -> assertThat(log(endpoints, id)).containsExactly(lines));
    }

    static EndpointDelivery newest(Endpoints endpoints, String id) {
        return endpoints.deliveries(id, Long.MAX_VALUE, 1).get(0);
    }

    void awaitAttempts(int count) {
        Wait.untilAsserted(() -> assertThat(db.number("SELECT count(*) FROM waybill_delivery_attempt"))
                .isEqualTo(count));
    }

    void awaitNothingOwed() {
        awaitRest();
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_delivery WHERE state = 'pending'") == 0);
    }
}
