package dev.waybill.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EndpointDelivery;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EndpointPagesTest {

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @AutoClose
    private final Waybill waybill = Waybill.builder(database.pool(6))
            .relay(Relay.named("customers").types("*").retry(Retry.attempts(1)).to(new Customer()))
            .start();

    private final Dashboard dashboard = Dashboard.builder().build(waybill.operations());
    private final Endpoints acme = waybill.endpoints().forTenant("acme");
    private volatile int status = 500;

    @Test
    void anOperatorSeesWhatAnEndpointAnsweredAndSendsItAgain() {
        Endpoints.Added added = acme.add("customers", EndpointSettings.to("https://acme.example/in?key=hidden"));
        String id = added.id();
        waybill.inTransaction(
                tx -> tx.publish(NewEvent.json("invoice.paid", "{}").withTenant("acme")));
        awaitLast(id, EndpointDelivery.State.FAILED, 1);

        assertThat(page("endpoints", 200) + page("api/endpoints", 200))
                .contains("https://acme.example/in", "Failing", "failingSince")
                .doesNotContain("key=hidden", added.secret());
        for (String target : List.of("endpoint?id=" + id, "delivery?delivery=1&id=" + id)) {
            assertThat(page(target, 200))
                    .contains("invoice.paid", "FAILED", "500", "&lt;b&gt;Oops")
                    .doesNotContain("<b>Oops");
            assertThat(page("api/" + target, 200)).contains("\"status\":500");
            page(target + "&tenant=other", 404);
        }

        assertThat(page("resend?delivery=1&id=" + id, 200)).contains("delivery 1 again?");
        change("resend?delivery=1&id=" + id);
        awaitLast(id, EndpointDelivery.State.FAILED, 2);
        status = 200;
        assertThat(page("recover?since=2020-01-01T00:00&id=" + id, 200)).contains("FAILED since");
        assertThat(change("recover?since=2020-01-01T00:00&id=" + id)).contains("Queued 1 event.");
        awaitLast(id, EndpointDelivery.State.DELIVERED, 3);
        change("test-endpoint?id=" + id);
        awaitLast(id, EndpointDelivery.State.DELIVERED, 1);
    }

    private void awaitLast(String id, EndpointDelivery.State state, int attempts) {
        Wait.until(() -> acme.deliveries(id, Long.MAX_VALUE, 1).stream()
                .anyMatch(last -> last.state() == state && last.lastAttempt().number() == attempts));
    }

    private String page(String target, int expected) {
        return textOf(Call.get(target), expected);
    }

    private String change(String target) {
        return textOf(Call.post("api/" + target, "{}"), 200);
    }

    private String textOf(Call call, int expected) {
        Call.Answer answer = call.to(dashboard);
        String text = new String(answer.bytes(), UTF_8);
        assertThat(answer.status()).as(text).isEqualTo(expected);
        return text;
    }

    private final class Customer implements EndpointTransport {
        @Override
        public Options options() {
            return new Options(Duration.ofSeconds(10), 1, Duration.ofDays(1), SealedFields.UNDECIDED);
        }

        @Override
        public void check(URI url) {}

        @Override
        public CompletableFuture<EndpointTransport.Answer> post(EndpointTransport.Request request) {
            return CompletableFuture.completedFuture(new EndpointTransport.Answer(status, "<b>Oops", Duration.ZERO));
        }

        @Override
        public void close() {}
    }
}
