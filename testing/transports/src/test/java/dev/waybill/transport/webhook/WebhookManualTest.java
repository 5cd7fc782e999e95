package dev.waybill.transport.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.sun.net.httpserver.HttpHandler;
import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Manual;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Rig;
import dev.waybill.webhook.Verdict;
import dev.waybill.webhook.Webhook;
import dev.waybill.webhook.WebhookVerifier;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** Runs the manual's examples, and what it says of webhooks in a running node. */
class WebhookManualTest extends Rig {

    private final String secret = Partner.SECRET;

    @Test
    void theExamplesAreTheOnesPrinted() throws IOException {
        Manual.assertExamplesAreIn("docs/brokers/webhooks.md", getClass());
    }

    @Test
    void oneServicePostsToAnother() throws IOException {
        Receiver receiver = new Receiver(newDatabase());
        Waybill waybill = start(receiver.node(Inbox.named("shop")));
        WebhookVerifier verifier = WebhookVerifier.waybill(secret);
        HttpHandler handler = exchange -> {
            byte[] body = exchange.getRequestBody().readNBytes(2 << 20);
            Verdict verdict = verifier.receive(exchange.getRequestHeaders(), body, waybill.intake("shop"));
            exchange.sendResponseHeaders(verdict.status(), -1);
            exchange.close();
        };
        String partnerUrl = closeLater(new Partner(handler)).url();
        String token = "any";

        WaybillBuilder builder = node(newDatabase());
        builder.listener(Webhook.to(partnerUrl + "/hooks/{type}")
                .secret(secret)
                .header("Authorization", "Bearer " + token)
                .listener("partner", "invoice.*")
                .rateLimit(50, Duration.ofSeconds(1)));
        publish(start(builder), NewEvent.json("invoice.paid", "{}").withId("1"));

        assertThat(receiver.awaitApplied(1)).extracting(Event::type).containsExactly("invoice.paid");
    }

    @Test
    void anotherSendersRequestIsStoredOnceAndRefusedWhileItCannotBe() throws Exception {
        Inbox inbox = Inbox.named("payments").type(Field.json("/type")).key(Field.json("/data/id"));
        WebhookVerifier verifier = WebhookVerifier.standard(secret);
        Receiver receiver = new Receiver(newDatabase());
        Waybill node = start(receiver.node(inbox));
        var intake = node.intake("payments");
        String json = "{\"type\": \"payment.made\", \"data\": {\"id\": 7}}";
        long now = Instant.now().getEpochSecond();
        String signature = new com.standardwebhooks.Webhook(secret).sign("msg_1", now, json);
        byte[] body = json.getBytes(UTF_8);
        Map<String, String> headers = new HashMap<>(
                Map.of("webhook-id", "msg_1", "webhook-timestamp", "" + now, "webhook-signature", signature));

        assertThat(verifier.receive(headers, body, intake).reason()).isEqualTo("Stored.");
        headers.putAll(Map.of("ce-specversion", "1.0", "ce-id", "new", "ce-source", "/new", "ce-type", "new"));
        assertThat(verifier.receive(headers, body, intake))
                .extracting(Verdict::status, Verdict::reason)
                .containsExactly(200, "It came before.");
        assertThat(receiver.awaitApplied(1))
                .extracting(Event::id, Event::source, Event::type, Event::key)
                .containsExactly(tuple("msg_1", "/inbox/payments", "payment.made", "7"));

        node.close();
        assertThat(verifier.receive(headers, body, intake).status()).isEqualTo(503);
    }

    @Test
    void aRetryWaitsAsAskedAndIsSignedAfresh() throws IOException {
        List<Long> timestamps = new CopyOnWriteArrayList<>();
        Partner partner = closeLater(new Partner(exchange -> {
            Verdict verdict = WebhookVerifier.waybill(secret)
                    .verify(
                            exchange.getRequestHeaders(),
                            exchange.getRequestBody().readAllBytes());
            timestamps.add(Long.valueOf(exchange.getRequestHeaders().getFirst("webhook-timestamp")));
            exchange.getResponseHeaders().add("Retry-After", "1");
            exchange.sendResponseHeaders(timestamps.size() == 1 ? 429 : verdict.status(), -1);
        }));
        Retry never = new Retry(2, Duration.ofDays(1), Duration.ofDays(1));
        Waybill node = start(node(
                newDatabase(),
                Webhook.to(partner.url()).secret(secret).listener("out", "*").retry(never)));

        publish(node, event("1", "k"));

        Wait.until(() -> timestamps.size() == 2);
        awaitNoBacklog(node, "out");
        assertThat(timestamps.get(1)).isGreaterThan(timestamps.get(0));
        assertThat(failed(node)).isEmpty();
    }

    @Test
    void incomingEventsAreLeftOutUnlessAskedFor() throws IOException {
        List<String> posts = new CopyOnWriteArrayList<>();
        Partner partner = closeLater(new Partner(exchange -> {
            posts.add(exchange.getRequestURI().getPath());
            exchange.sendResponseHeaders(204, -1);
        }));
        Waybill node = start(node(newDatabase())
                .inbox(Inbox.named("in"))
                .listener(Webhook.to(partner.url() + "/own/{id}").secret(secret).listener("own", "*"))
                .listener(Webhook.to(partner.url() + "/all/{id}")
                        .secret(secret)
                        .includeIncoming()
                        .listener("all", "*")));

        Map<String, String> attributes = Map.of("id", "theirs", "type", "test.happened", "partitionkey", "k");
        node.intake("in").accept(IncomingMessage.of(attributes, Map.of(), null, "{}".getBytes(UTF_8)));
        publish(node, event("ours", "k"));

        Wait.until(() -> posts.containsAll(List.of("/own/ours", "/all/ours")));
        assertThat(posts).containsExactlyInAnyOrder("/own/ours", "/all/theirs", "/all/ours");
    }
}
