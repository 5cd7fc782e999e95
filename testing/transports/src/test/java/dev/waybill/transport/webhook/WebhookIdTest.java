package dev.waybill.transport.webhook;

import static dev.waybill.transport.webhook.Partner.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Replay;
import dev.waybill.Waybill;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Rig;
import dev.waybill.webhook.Webhook;
import dev.waybill.webhook.WebhookVerifier;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ids by which a receiver tells a repeat from another event. */
class WebhookIdTest extends Rig {

    private final List<Headers> requests = new CopyOnWriteArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"order-17", "3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b"})
    void aReceiverThatGoesByTheIdKeepsTheEventsOfTwoSources(String id) throws IOException {
        Waybill receiver = start(node(newDatabase()).inbox(Inbox.named("in").type(Field.json("/type"))));
        List<String> verdicts = new CopyOnWriteArrayList<>();
        Partner partner = closeLater(new Partner(exchange -> {
            requests.add(exchange.getRequestHeaders());
            byte[] body = exchange.getRequestBody().readAllBytes();
            verdicts.add(WebhookVerifier.standard(SECRET)
                    .receive(exchange.getRequestHeaders(), body, receiver.intake("in"))
                    .reason());
            exchange.sendResponseHeaders(200, -1);
        }));
        NewEvent order = NewEvent.json("order.placed", "{\"type\": \"order.placed\"}")
                .withId(id)
                .withKey("k");

        publish(sender(newDatabase(), partner), order.withSource("/shop"), order.withSource("/billing"));

        Wait.until(() -> verdicts.size() == 2);
        assertThat(verdicts).containsExactly("Stored.", "Stored.");
        assertThat(sent("Idempotency-Key")).doesNotHaveDuplicates();
        assertThat(sent("ce-id")).containsExactly(id, id);
    }

    @Test
    void eachTenantHasItsOwnIdAndUrl() throws IOException {
        List<String> paths = new CopyOnWriteArrayList<>();
        Partner partner = closeLater(new Partner(exchange -> {
            paths.add(exchange.getRequestURI().getRawPath());
            requests.add(exchange.getRequestHeaders());
            exchange.sendResponseHeaders(200, -1);
        }));
        Waybill waybill = start(node(newDatabase())
                .inbox(Inbox.named("in"))
                .listener(Webhook.to(partner.url() + "/{tenant}").secret(SECRET).listener("own", "test.*"))
                .listener(Webhook.to(partner.url() + "/on")
                        .secret(SECRET)
                        .includeIncoming()
                        .listener("on", "far.*")));
        String id = "01890a5d-ac96-774b-bcce-b302099a8057";

        publish(waybill, event(id, "k").withTenant("a/ë"), event(id, "k").withTenant("b"), event(id, "k"));
        for (String tenant : List.of("a", "b")) {
            Map<String, String> attributes = Map.of("id", id, "type", "far.sent", "tenantid", tenant);
            waybill.intake("in").accept(IncomingMessage.of(attributes, Map.of(), "text/plain", new byte[0]));
        }

        Wait.until(() -> requests.size() == 4 && !failed(waybill).isEmpty());
        assertThat(paths).containsExactlyInAnyOrder("/a%2F%C3%AB", "/b", "/on", "/on");
        assertThat(sent("webhook-id")).doesNotHaveDuplicates();
        assertThat(failed(waybill).get(0).error()).contains("needs a tenant");
    }

    @Test
    void aGeneratedIdIsSentAsItIs() throws IOException {
        TestDatabase db = newDatabase();
        Waybill waybill = sender(db, accepting());

        String fromJava = waybill.fromTransaction(
                tx -> tx.publish(NewEvent.json("a.b", "{}").withKey("k")));
        String fromSql = db.rows("SELECT waybill_publish('a.b', 'k', '{}')").get(0);

        Wait.until(() -> requests.size() == 2);
        assertThat(sent("webhook-id")).containsExactly(fromJava, fromSql).isEqualTo(sent("Idempotency-Key"));
    }

    @Test
    void anEventFromBeforeTheUpgradeKeepsItsIdWhenItIsSentAgain() throws IOException {
        TestDatabase db = newDatabase();
        Partner partner = accepting();
        try (Waybill before = sender(db, partner)) {
            publish(before, event("order.17", "k"));
            Wait.until(() -> requests.size() == 1);
        }
        // As migration 2 leaves the subscription of nodes that have stopped.
        db.execute("UPDATE waybill_subscription SET bare_ids_until = NULL, attended_until = now(), paused = true");
        requests.clear();

        Waybill after = sender(db, partner);
        after.operations().replay(Replay.from("out", 1).rebuild());
        after.operations().resume("out");
        publish(after, event("order.18", "k"));

        Wait.until(() -> requests.size() == 2);
        assertThat(sent("webhook-id").get(0)).isEqualTo("order%2E17");
        assertThat(sent("Idempotency-Key")).startsWith("order.17").doesNotContain("order.18");
    }

    private Partner accepting() throws IOException {
        return closeLater(new Partner(exchange -> {
            requests.add(exchange.getRequestHeaders());
            exchange.sendResponseHeaders(200, -1);
        }));
    }

    private Waybill sender(TestDatabase db, Partner partner) {
        return start(node(db, Webhook.to(partner.url()).secret(SECRET).listener("out", "*")));
    }

    private List<String> sent(String header) {
        return requests.stream().map(headers -> headers.getFirst(header)).toList();
    }
}
