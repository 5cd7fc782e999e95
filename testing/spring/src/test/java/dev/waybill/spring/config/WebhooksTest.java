package dev.waybill.spring.config;

import static dev.waybill.spring.config.Configured.SECRET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.waybill.EndpointDelivery;
import dev.waybill.EndpointSettings;
import dev.waybill.Endpoints;
import dev.waybill.Event;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.SelfSigned;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

/** A bank's application takes webhooks over TLS, from a shop's and from a sender that is no Waybill, and sends its own. */
class WebhooksTest {

    private static final SelfSigned CERTIFICATE = SelfSigned.shared();
    private static final List<Event<byte[]>> received = new CopyOnWriteArrayList<>();
    private static TestDatabase database;
    private static ConfigurableApplicationContext bank;

    @BeforeAll
    static void start() {
        database = PostgresServer.shared().newDatabase();
        bank = App.on(database)
                .with(Feature.WEB)
                .properties(
                        "server.ssl.key-store=" + CERTIFICATE.keyStore().toUri(),
                        "server.ssl.key-store-password=" + SelfSigned.PASSWORD,
                        "server.ssl.trust-store=" + CERTIFICATE.trustStore().toUri(),
                        "server.ssl.trust-store-password=" + SelfSigned.PASSWORD,
                        "server.ssl.client-auth=need",
                        "waybill.inboxes.shop.webhook.path=/hooks/shop",
                        "waybill.inboxes.shop.webhook.sender=waybill",
                        "waybill.inboxes.shop.webhook.secret=whsec_" + "b2xk".repeat(10) + "," + SECRET,
                        "waybill.inboxes.cards.webhook.path=/hooks/cards",
                        "waybill.inboxes.cards.webhook.sender=standard",
                        "waybill.inboxes.cards.webhook.secret=" + SECRET,
                        "waybill.inboxes.cards.type.constant=card.charged",
                        "waybill.inboxes.cards.key.json=/card",
                        "waybill.subscriptions.customers.types=statement.*",
                        "waybill.subscriptions.customers.endpoints.allow-private-addresses=true",
                        "waybill.subscriptions.customers.endpoints.include-headers=region",
                        "waybill.subscriptions.customers.endpoints.tls.ca-certificate=" + CERTIFICATE.certificate())
                .bean(
                        WaybillCustomizer.class,
                        builder -> builder.listener("all", "*", (event, tx) -> received.add(event)))
                .run();
    }

    @AfterAll
    static void stop() {
        bank.close();
        database.close();
    }

    @Test
    void anEventGoesFromOneApplicationsPropertiesToTheOthers() {
        String bankAt = "waybill.subscriptions[to.bank].";
        try (var shop = App.on(database)
                .properties(
                        "waybill.schema=shop",
                        bankAt + "types=invoice.*",
                        bankAt + "rate-limit.calls=100",
                        bankAt + "rate-limit.per=1s",
                        bankAt + "webhook.url=" + url("shop"),
                        bankAt + "webhook.secret=" + SECRET,
                        bankAt + "webhook.include-baggage=true",
                        bankAt + "webhook.tls.ca-certificate=" + CERTIFICATE.certificate(),
                        bankAt + "webhook.tls.key-store="
                                + CERTIFICATE.keyStore().toUri(),
                        bankAt + "webhook.tls.key-store-password=" + SelfSigned.PASSWORD)
                .run()) {
            Waybill waybill = shop.getBean(Waybill.class);
            String id = waybill.fromTransaction(tx -> tx.publish(NewEvent.json("invoice.paid", "{\"amount\": 10.50}")
                    .withKey("4711")
                    .withHeader("baggage", "user=7")));

            Event<byte[]> event = awaitEvent(id);
            assertThat(event.payload()).asString(UTF_8).isEqualTo("{\"amount\": 10.50}");
            assertThat(event.key()).isEqualTo("4711");
            assertThat(event.headers()).containsEntry("baggage", "user=7");
            assertThat(waybill.operations().status().subscriptions().get(0).name())
                    .isEqualTo("to.bank");
        }
    }

    @Test
    void aStandardWebhookIsStoredOnceAndOnlyIfItIsSigned() throws Exception {
        String body = "{\"card\": \"c-1\"}";

        assertThat(post("msg_1", body, "{}")).startsWith("401");
        assertThat(post("msg_1", body, body)).isEqualTo("200 Stored.");
        assertThat(post("msg_1", body, body)).isEqualTo("200 It came before.");
        assertThat(post("msg_2", " ".repeat((4 << 20) + 1), "")).startsWith("413");

        assertThat(awaitEvent("msg_1")).returns("card.charged", Event::type).returns("c-1", Event::key);
    }

    /** Each Boot brings its own version of httpcore5, which makes this call. */
    @Test
    void aRelayFromPropertiesDeliversToACustomersEndpoint() throws Exception {
        List<String> calls = new CopyOnWriteArrayList<>();
        HttpsServer customer = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        customer.setHttpsConfigurator(new HttpsConfigurator(CERTIFICATE.context()));
        customer.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            calls.add(exchange.getRequestHeaders().getFirst("region") + " " + body);
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("Thanks.".getBytes(UTF_8));
            exchange.close();
        });
        customer.start();
        try {
            Waybill waybill = bank.getBean(Waybill.class);
            Endpoints endpoints = waybill.endpoints().forTenant("acme");
            String url = "https://127.0.0.1:" + customer.getAddress().getPort();
            String id = waybill.fromTransaction(tx -> endpoints.add("customers", EndpointSettings.to(url)))
                    .id();

            waybill.inTransaction(tx -> tx.publish(NewEvent.json("statement.ready", "{\"month\": 3}")
                    .withTenant("acme")
                    .withHeader("region", "north")));

            Wait.untilAsserted(() -> assertThat(endpoints.deliveries(id, Long.MAX_VALUE, 10))
                    .singleElement()
                    .returns(EndpointDelivery.State.DELIVERED, EndpointDelivery::state)
                    .returns("Thanks.", delivery -> delivery.lastAttempt().answer()));
            assertThat(calls).containsExactly("north {\"month\": 3}");
        } finally {
            customer.stop(0);
        }
    }

    private static Event<byte[]> awaitEvent(String id) {
        Wait.until(() -> received.stream().anyMatch(event -> event.id().equals(id)));
        return received.stream()
                .filter(event -> event.id().equals(id))
                .findFirst()
                .orElseThrow();
    }

    private static String url(String inbox) {
        return "https://127.0.0.1:" + App.port(bank) + "/hooks/" + inbox;
    }

    private static String post(String id, String body, String signedBody) throws Exception {
        String now = Long.toString(Instant.now().getEpochSecond());
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(Base64.getDecoder().decode(SECRET.substring("whsec_".length())), "HmacSHA256"));
        byte[] signature = mac.doFinal(String.join(".", id, now, signedBody).getBytes(UTF_8));
        HttpRequest request = HttpRequest.newBuilder(URI.create(url("cards")))
                .headers("webhook-id", id, "webhook-timestamp", now, "content-type", "application/json")
                .header("webhook-signature", "v1," + Base64.getEncoder().encodeToString(signature))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = HttpClient.newBuilder()
                .sslContext(CERTIFICATE.context())
                .build()
                .send(request, HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
