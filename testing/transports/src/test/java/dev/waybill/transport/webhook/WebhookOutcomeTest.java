package dev.waybill.transport.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Rig;
import dev.waybill.webhook.Webhook;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Which answers lead to a second request. An event's id is the status that its first request gets. */
class WebhookOutcomeTest extends Rig {

    private static final Duration SOON = Duration.ofMillis(10);

    private final Map<String, Integer> requests = new ConcurrentHashMap<>();

    @Test
    void parkingRepeatsOnlyWhatWasSurelyRefused() throws IOException {
        Waybill node = send(ExternalListener::parkWhenUnsure, "303", "400", "429", "500", "502", "503", "504");

        assertThat(requests).isEqualTo(Map.of("303", 1, "400", 2, "429", 2, "500", 1, "502", 1, "503", 2, "504", 1));
        assertThat(failed(node)).hasSize(4).allMatch(each -> each.error().startsWith("The outcome is unknown"));
    }

    @Test
    void askingFirstAsksAfterAGatewayError() throws IOException {
        Waybill node =
                send(listener -> listener.askFirst(event -> true).timeout(Duration.ofSeconds(2)), "400", "502", "504");

        assertThat(requests).isEqualTo(Map.of("400", 2, "502", 1, "504", 1));
        assertThat(failed(node)).isEmpty();
    }

    @Test
    void byDefaultAGatewayErrorIsAnOutageThatSpendsNoAttempt() throws IOException {
        Waybill node = send(listener -> listener.retry(Retry.attempts(1)), "502");

        assertThat(requests).isEqualTo(Map.of("502", 2));
        assertThat(failed(node)).isEmpty();
    }

    private Waybill send(UnaryOperator<ExternalListener> policy, String... statuses) throws IOException {
        Partner partner = closeLater(new Partner(exchange -> {
            String id = exchange.getRequestURI().getPath().substring(1);
            exchange.sendResponseHeaders(requests.merge(id, 1, Integer::sum) == 1 ? Integer.parseInt(id) : 204, -1);
        }));
        ExternalListener listener = Webhook.to(partner.url() + "/{id}")
                .secret(Partner.SECRET)
                .listener("out", "*")
                .retry(new Retry(3, SOON, SOON));
        Waybill node = start(node(newDatabase(), policy.apply(listener)));
        publish(node, List.of(statuses).stream().map(id -> event(id, id)).toList());
        Wait.until(() -> requests.size() == statuses.length);
        awaitNoBacklog(node, "out");
        return node;
    }
}
