package dev.waybill.examples.payments;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import com.standardwebhooks.Webhook;
import dev.waybill.Waybill;
import dev.waybill.examples.payments.MerchantServer.Call;
import dev.waybill.testing.Hmac;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The real application over HTTP, on a real database. Each test has merchants of its own. */
@SpringBootTest(
        webEnvironment = RANDOM_PORT,
        properties = {
            "STRIPE_SECRET=" + PaymentsApiTest.STRIPE_SECRET,
            "waybill.subscriptions.merchants.endpoints.allow-private-addresses=true"
        })
@DirtiesContext
class PaymentsApiTest {

    static final String STRIPE_SECRET = "whsec_only_for_this_test";
    private static final HttpClient HTTP = HttpClient.newHttpClient();

    @LocalServerPort
    int port;

    @Autowired
    JdbcClient jdbc;

    @Autowired
    Waybill waybill;

    private final List<Call> calls = new CopyOnWriteArrayList<>();
    private MerchantServer server;

    @DynamicPropertySource
    static void settings(DynamicPropertyRegistry properties) {
        properties.add("spring.datasource.url", PostgresServer.shared().newDatabase()::url);
        for (String merchant : List.of("art", "books", "cafe", "deli", "eggs", "fish", "games", "hats")) {
            properties.add("payments.api-keys." + merchant, () -> "key-" + merchant);
        }
    }

    @BeforeEach
    void startAMerchantsServer() throws Exception {
        server = new MerchantServer(0, calls::add);
    }

    @AfterEach
    void stopIt() {
        server.close();
    }

    @Test
    void aRepeatedRequestMakesOnePayment() throws Exception {
        Answer first = pay("art", "order-1", 1990);
        Answer repeat = pay("art", "order-1", 1990);

        assertThat(first.status()).isEqualTo(201);
        assertThat(repeat).returns(201, Answer::status).returns(first.body(), Answer::body);
        assertThat(repeat.headers().firstValue("Idempotent-Replayed")).hasValue("true");
        assertThat(pay("art", "order-1", 5).status()).isEqualTo(422);
        assertThat(pay("art", "order-2", -5).status()).isEqualTo(400);
        assertThat(pay("stranger", "order-1", 1990).status()).isEqualTo(401);
        assertThat(pay("books", "order-1", 1990).text("/id")).isNotEqualTo(first.text("/id"));
        assertThat(get("books", "/payments/" + first.text("/id")).status()).isEqualTo(404);
        assertThat(jdbc.sql("SELECT id FROM payment WHERE merchant = 'art'")
                        .query(String.class)
                        .list())
                .containsExactly(first.text("/id"));
    }

    @Test
    void stripesWebhookSettlesAPaymentAndItsMerchantGetsASignedOne() throws Exception {
        Answer webhook = addWebhook("cafe", "till", server.url());
        Answer anothers = addWebhook("deli", "till", server.url());
        String payment = pay("cafe", "order-1", 450).text("/id");
        String succeeded = succeeded(payment);

        assertThat(fromStripe(succeeded, "whsec_not_the_right_secret").status()).isEqualTo(401);
        assertThat(fromStripe(succeeded, STRIPE_SECRET).body()).isEqualTo("Stored.");
        assertThat(fromStripe(succeeded, STRIPE_SECRET).body()).isEqualTo("It came before.");

        awaitDeliveries("cafe", webhook, "payment.settled DELIVERED");
        awaitDeliveries("deli", anothers);
        assertThat(get("cafe", "/payments/" + payment).text("/settled")).isEqualTo("true");
        assertThat(calls).extracting(Call::body).containsExactly("{\"payment\":\"" + payment + "\",\"cents\":450}");
        new Webhook(webhook.text("/secret"))
                .verify(calls.get(0).body(), calls.get(0).headers());
    }

    @Test
    void aMerchantIsToldOfADisabledEndpointAndRecoversIt() throws Exception {
        Answer webhook = addWebhook("eggs", "till", server.url());
        String path = "/webhooks/" + webhook.text("/id");
        server.status.set(410);
        fromStripe(succeeded(pay("eggs", "order-1", 300).text("/id")), STRIPE_SECRET);

        Wait.untilAsserted(() -> assertThat(get("eggs", "/notices").body()).contains(server.url() + " is disabled."));
        awaitDeliveries("eggs", webhook, "payment.settled FAILED");
        assertThat(get("eggs", "/webhooks").text("/0/disabled")).contains("410");
        assertThat(get("art", "/notices").body()).isEqualTo("[]");

        server.status.set(200);
        assertThat(post("eggs", path + "/recover", "").text("/deliveries")).isEqualTo("1");
        post("eggs", path + "/test", "");

        awaitDeliveries("eggs", webhook, "waybill.endpoint.test DELIVERED", "payment.settled DELIVERED");
    }

    @Test
    void anEndpointIsRolledBackWithItsMethod() throws Exception {
        String id = addWebhook("fish", "till", server.url()).text("/id");

        assertThat(addWebhook("fish", "till", server.url()).status()).isEqualTo(409);
        assertThat(addWebhook("fish", "files", "ftp://127.0.0.1").status()).isEqualTo(400);

        assertThat(get("fish", "/webhooks").json().findValuesAsString("id")).containsExactly(id);
    }

    @Test
    void oneMerchantCannotReachAnothersEndpoint() throws Exception {
        String id = addWebhook("games", "till", server.url()).text("/id");
        String path = "/webhooks/" + id;

        assertThat(get("games", path + "/deliveries").status()).isEqualTo(200);
        assertThat(get("hats", "/webhooks").body()).isEqualTo("[]");
        assertThat(get("hats", path + "/deliveries").status()).isEqualTo(404);
        assertThat(post("hats", path + "/test", "").status()).isEqualTo(404);
        assertThat(post("hats", path + "/recover", "").status()).isEqualTo(404);
        assertThatThrownBy(() -> waybill.endpoints().forTenant("hats").sendTest(id))
                .isInstanceOf(IllegalArgumentException.class);
    }

    private void awaitDeliveries(String merchant, Answer webhook, String... expected) {
        Wait.untilAsserted(() -> assertThat(get(merchant, "/webhooks/" + webhook.text("/id") + "/deliveries")
                        .json()
                        .values())
                .map(delivery -> delivery.get("type").asString() + " "
                        + delivery.get("state").asString())
                .containsExactly(expected));
    }

    private static String succeeded(String payment) {
        return """
                {"id": "evt_%s", "object": "event", "type": "payment_intent.succeeded", "created": %d,
                 "data": {"object": {"id": "pi_1", "status": "succeeded", "metadata": {"payment": "%s"}}}}
                """.formatted(UUID.randomUUID(), Instant.now().getEpochSecond(), payment);
    }

    private Answer fromStripe(String body, String secret) throws Exception {
        return send(posting("/hooks/stripe", body).header("Stripe-Signature", Hmac.stripe(secret, body)));
    }

    private Answer pay(String merchant, String key, long cents) throws Exception {
        return send(posting("/payments", "{\"cents\": " + cents + "}")
                .headers("X-Api-Key", "key-" + merchant, "Idempotency-Key", key));
    }

    private Answer addWebhook(String merchant, String name, String url) throws Exception {
        return post(merchant, "/webhooks", "{\"name\": \"%s\", \"url\": \"%s\"}".formatted(name, url));
    }

    private Answer post(String merchant, String path, String body) throws Exception {
        return send(posting(path, body).header("X-Api-Key", "key-" + merchant));
    }

    private Answer get(String merchant, String path) throws Exception {
        return send(to(path).header("X-Api-Key", "key-" + merchant));
    }

    private HttpRequest.Builder posting(String path, String body) {
        return to(path).header("Content-Type", "application/json").POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private HttpRequest.Builder to(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path));
    }

    private static Answer send(HttpRequest.Builder request) throws Exception {
        HttpResponse<String> response = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
        return new Answer(response.statusCode(), response.headers(), response.body());
    }

    private record Answer(int status, HttpHeaders headers, String body) {
        JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        String text(String pointer) {
            return json().requiredAt(pointer).asString();
        }
    }
}
