package dev.waybill.transport.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Hmac;
import dev.waybill.testing.SlowPost;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Manual;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Rig;
import dev.waybill.webhook.Verdict;
import dev.waybill.webhook.WebhookVerifier;
import dev.waybill.webhook.WebhookVerifier.Hash;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Runs the examples of the page on receiving webhooks, and what it says of repeats. */
class ReceivingManualTest extends Rig {

    private final String secret = Partner.SECRET;

    @Test
    void theExamplesAreTheOnesPrinted() throws IOException {
        Manual.assertExamplesAreIn("docs/receiving-webhooks.md", getClass());
    }

    @Test
    void theJdksServerStoresStripesEventOnceAndRefusesWhatIsTooLarge() throws Exception {
        Receiver receiver = new Receiver(newDatabase());
        WaybillBuilder builder = receiver.node(Inbox.named("unused"));
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        closeLater(() -> server.stop(0));

        Waybill waybill = builder.inbox(Inbox.named("stripe")).start();
        WebhookVerifier verifier = WebhookVerifier.stripe(secret);
        server.createContext("/hooks/stripe", verifier.httpHandler(waybill.intake("stripe")));

        closeLater(waybill);
        server.start();
        int port = server.getAddress().getPort();
        String paid =
                "{\"id\": \"evt_1\", \"type\": \"invoice.paid\", \"created\": 1731700000, \"pending_webhooks\": 2}";

        assertThat(post(port, paid)).isEqualTo("200 Stored.");
        assertThat(post(port, paid.replace(": 2", ": 1"))).isEqualTo("200 It came before.");
        assertThat(post(port, "no event")).startsWith("200 It could not be read");
        assertThat(SlowPost.answerTo(() -> post(port, " ".repeat(12 << 20))))
                .isEqualTo("413 The body has more than 4194304 bytes.");
        try (SlowPost silent = SlowPost.declaring(port, "/hooks/stripe", 1L << 40)) {
            assertThat(silent.status()).isEqualTo(413);
        }
        try (SlowPost unfinished = SlowPost.chunked(port, "/hooks/stripe", (4 << 20) + 1)) {
            assertThat(unfinished.status()).isEqualTo(413);
        }
        assertThat(receiver.awaitApplied(1))
                .extracting(Event::id, Event::type, Event::time)
                .containsExactly(tuple("evt_1", "stripe.invoice.paid", Instant.ofEpochSecond(1731700000)));
    }

    @Test
    void aReplayIsNoNewEventEvenAfterItsClaimIsPruned() throws IOException {
        Inbox inbox = Inbox.named("bank")
                .type(Field.json("/type"))
                .id(Field.json("/id"))
                .time(Field.json("/created_at"));
        WebhookVerifier verifier = WebhookVerifier.hmac("X-Signature", Hash.SHA256, secret);
        WebhookVerifier github = WebhookVerifier.github(secret);
        TestDatabase database = newDatabase();
        Waybill waybill = start(node(database).inbox(inbox).inbox(Inbox.named("github")));
        String booked = "{\"id\": \"b-1\", \"type\": \"booked\", \"created_at\": \"2024-11-15T12:00:00Z\"}";
        String opened = "{\"action\": \"opened\", \"issue\": {\"updated_at\": \"2024-11-15T12:00:00Z\"}}";

        assertThat(fromBank(verifier, waybill, booked)).isEqualTo("Stored.");
        assertThat(fromBank(verifier, waybill, booked + " ")).isEqualTo("It came before.");
        assertThat(fromGitHub(github, waybill, opened, "1")).isEqualTo("Stored.");
        assertThat(fromGitHub(github, waybill, opened, "2")).isEqualTo("It came before.");

        waybill.operations().setRetention(Duration.ZERO, Duration.ofSeconds(1));
        Wait.until(() -> {
            waybill.operations().prune();
            return database.number("SELECT count(*) FROM waybill_claim") == 0;
        });

        assertThat(fromBank(verifier, waybill, booked)).contains("kept for a person");
        assertThat(fromGitHub(github, waybill, opened, "3")).contains("kept for a person");
        assertThat(fromGitHub(github, waybill, opened.replace(":00Z", ":01Z"), "4"))
                .isEqualTo("Stored.");
    }

    private String fromBank(WebhookVerifier verifier, Waybill waybill, String text) throws IOException {
        Map<String, String> headers = Map.of("X-Signature", Hmac.sha256(secret, text));
        InputStream body = new ByteArrayInputStream(text.getBytes(UTF_8));
        Verdict verdict = verifier.receive(headers, body, waybill.intake("bank"));
        return verdict.reason();
    }

    private String fromGitHub(WebhookVerifier verifier, Waybill waybill, String body, String delivery) {
        Map<String, String> headers =
                Map.of("X-Hub-Signature-256", "sha256=" + Hmac.sha256(secret, body), "X-GitHub-Delivery", delivery);
        return verifier.receive(headers, body.getBytes(UTF_8), waybill.intake("github"))
                .reason();
    }

    private String post(int port, String body) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/hooks/stripe"))
                .header("Stripe-Signature", Hmac.stripe(secret, body))
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        HttpResponse<String> response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
        return response.statusCode() + " " + response.body();
    }
}
