package dev.waybill.transport.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.EndpointDelivery;
import dev.waybill.EndpointDisabled;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Manual;
import dev.waybill.transport.Rig;
import dev.waybill.webhook.CustomerWebhooks;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Runs the examples of the guide to customers' webhooks. */
class CustomerWebhooksManualTest extends Rig {

    private final List<Object> shown = new CopyOnWriteArrayList<>();
    private final List<String> mails = new CopyOnWriteArrayList<>();
    private final List<String> received = new CopyOnWriteArrayList<>();
    private volatile int status = 410;

    @Test
    void theExamplesAreTheOnesPrinted() throws IOException {
        Manual.assertExamplesAreIn("docs/customer-webhooks.md", getClass());
    }

    @Test
    void byDefaultALocalUrlIsRefused() throws IOException {
        WaybillBuilder builder = node(newDatabase());
        builder.relay(Relay.named("customers")
                .types("invoice.*")
                .to(CustomerWebhooks.create().leaveOutSealedFields()));
        Waybill waybill = start(builder);
        String url = customer();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> waybill.endpoints().add("customers", EndpointSettings.to(url)))
                .withMessageContaining("private or special");
        String id = waybill.operations()
                .endpoints()
                .add("customers", EndpointSettings.to(url))
                .id();
        publish(waybill, NewEvent.json("invoice.paid", "{}"));

        Wait.untilAsserted(() -> assertThat(waybill.endpoints().deliveries(id, Long.MAX_VALUE, 1))
                .anyMatch(delivery -> delivery.lastAttempt() != null
                        && delivery.lastAttempt().answer().contains("private or special")));
        assertThat(received).isEmpty();
    }

    @Test
    void aCustomerWhoseEndpointWasGoneIsToldAndRecovers() throws IOException {
        WaybillBuilder builder = node(newDatabase())
                .relay(Relay.named("customers")
                        .types("invoice.*")
                        .to(CustomerWebhooks.create().allowPrivateAddresses()));
        builder.externalListener(
                "endpoint-mail",
                EndpointDisabled.class,
                event -> mail(
                        event.tenant(),
                        event.payload().url() + " is disabled. "
                                + event.payload().reason()));
        Waybill waybill = start(builder);
        String url = customer();
        String token = "t";

        Endpoints endpoints = waybill.endpoints().forTenant("acme");
        Endpoints.Added added = waybill.fromTransaction(tx -> endpoints
                .in(tx.connection())
                .add("customers", EndpointSettings.to(url).types("invoice.paid")));
        show(added.id(), added.secret());
        String id = added.id();
        endpoints.change(id, EndpointSettings.sameUrl().header("X-Token", token).rateLimit(10, Duration.ofSeconds(1)));
        String newSecret = endpoints.rotateSecret(id, Duration.ofDays(1));
        assertThat(newSecret).isNotEqualTo(added.secret());
        publish(waybill, NewEvent.json("invoice.paid", "{}").withTenant("acme"));

        Wait.untilAsserted(() -> assertThat(mails)
                .containsExactly("acme: " + url + " is disabled. It answered 410, which says that it is gone."));
        status = 204;
        endpoints.enable(id);
        for (EndpointDelivery delivery : endpoints.deliveries(id, Long.MAX_VALUE, 50)) {
            show(delivery.event().type(), delivery.state(), endpoints.attempts(id, delivery.id(), 10));
        }
        endpoints.sendTest(id);
        endpoints.recover(id, Instant.now().minus(Duration.ofDays(4)));

        assertThat(shown).contains("invoice.paid", EndpointDelivery.State.FAILED);
        Wait.untilAsserted(() -> assertThat(received)
                .containsExactlyInAnyOrder("invoice.paid t", "invoice.paid t", "waybill.endpoint.test t"));
    }

    private String customer() throws IOException {
        return closeLater(new Partner(exchange -> {
                    received.add(exchange.getRequestHeaders().getFirst("ce-type") + " "
                            + exchange.getRequestHeaders().getFirst("X-Token"));
                    exchange.sendResponseHeaders(status, -1);
                }))
                .url();
    }

    private void show(Object... things) {
        shown.addAll(List.of(things));
    }

    private void mail(String tenant, String text) {
        mails.add(tenant + ": " + text);
    }
}
