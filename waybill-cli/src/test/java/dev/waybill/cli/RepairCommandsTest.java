package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The commands that change subscriptions, the log and inboxes. */
class RepairCommandsTest {

    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    @Test
    void aSubscriptionIsPausedRenamedSplitNarrowedAndRemoved() throws IOException {
        Waybill.builder(shop.database.pool(2))
                .publishOnly()
                .listener(ExternalListener.named("mail")
                        .on("invoice.*", byte[].class, event -> {})
                        .on("quote.*", byte[].class, event -> {}))
                .start()
                .close();
        shop.run("subscriptions pause ledger mial").assertRefused(2, "Did you mean mail?");
        // A node says that it serves a subscription at its first poll, which may come after its start has returned.
        Wait.until(() -> shop.database.number("SELECT count(attended_until) FROM waybill_subscription") == 1);
        shop.run("subscriptions remove ledger --yes").assertRefused(1, "pause it first");
        assertThat(shop.json("subscriptions pause --all")).hasToString("{\"paused\":[\"ledger\",\"mail\"]}");
        shop.node.inTransaction(
                tx -> tx.publish(NewEvent.json("invoice.paid", "{}").withId("held")));
        Wait.untilAsserted(() ->
                assertThat(shop.run("events list --queued-for ledger").out()).contains("held"));
        assertThat(shop.run("trace held").out()).contains("the subscription is paused");
        assertThat(shop.run("status").status()).isZero();

        shop.run("subscriptions rename ledger books");
        shop.run("subscriptions lanes books 9");
        shop.run("subscriptions resume books");
        shop.awaitPosted("held");
        assertThat(shop.run("subscriptions doubt mail").status()).isZero();
        assertThat(shop.run("subscriptions narrow mail quote.* --yes").status()).isZero();
        assertThat(shop.run("subscriptions list").out())
                .containsPattern("books +transactional +ok +9 ")
                .containsPattern("mail +external +paused .* invoice.\\*\\n");

        shop.run("subscriptions remove mail").assertRefused(2, "its backlog of 1 ");
        assertThat(shop.answering("y\n", "subscriptions remove mail").status()).isZero();
        assertThat(shop.json("subscriptions list").findValuesAsText("name")).containsExactly("books");
    }

    @Test
    void onlyARebuildRepeatsEffectsAndPruningEndsBoth() throws IOException {
        shop.publish("e1", "a", "{}");
        shop.publish("e2", "a", "{}");

        assertThat(shop.json("replay -s ledger --from 1h --yes")
                        .required("positions")
                        .asInt())
                .isEqualTo(2);
        shop.publish("e3", "a", "{}");
        shop.awaitPosted("e1", "e2", "e3");
        shop.run("replay -s ledger --from-position 2 --rebuild")
                .assertRefused(2, "THE EFFECT HAPPENS AGAIN for 2 events");
        shop.run("replay -s ledger --from-position 2 --rebuild --yes");
        shop.publish("bad4", "a", "{}");
        shop.awaitPosted("e1", "e2", "e3", "e2", "e3");

        shop.node.close();
        shop.run("retention --log 0").assertRefused(2, "delete up to 4 older events");
        shop.run("retention --claims 1h").assertRefused(2, "WILL COUNT AS A NEW EVENT");
        shop.run("retention --log 0 --yes");
        assertThat(shop.run("retention").out()).contains("events for 0s and claims for 7d", "waybill_log");
        assertThat(shop.json("prune --dry-run").required("events").asInt()).isEqualTo(3);
        assertThat(shop.run("prune --yes").out()).startsWith("Deleted 3 rows");
        shop.run("replay -s ledger --from 1h --yes").assertRefused(2, "The log is pruned");
        shop.run("trace e1").assertRefused(1, "an older one may be gone");
        assertThat(shop.run("trace a").out()).contains("bad4", "The log is pruned");
        assertThat(shop.run("events list --since 1h").out()).contains("bad4", "The log is pruned");
        assertThat(shop.run("retention --log 0").out()).startsWith("Nothing changed");
        assertThat(shop.run("subscriptions rename ledger ledger").out()).startsWith("Nothing changed");
        shop.run("publish invoice.paid {} --id unseen");
        assertThat(shop.run("events list --queued-for ledger").out()).contains("unseen", "still in the outbox");
        shop.run("subscriptions pause ledger");
        shop.run("failed retry bad4").assertRefused(2, "[PermanentFailure: {}]. ledger is paused");
    }

    @Test
    void credentialsInHeadersAreNotShown() {
        Map<String, String> headers = Map.of("X-Auth-Token", "hunter2", "region", "north");
        shop.node.intake("orders").accept(IncomingMessage.of(Map.of(), headers, null, "junk".getBytes(UTF_8)));
        shop.publish(NewEvent.json("scan.stored", "{}")
                .withId("e1")
                .withHeader("X-Auth-Token", "hunter2")
                .withHeader("region", "north"));

        for (String command :
                List.of("set-aside show 1", "set-aside show 1 --json", "events show e1", "events show e1 --json")) {
            assertThat(shop.run(command).out())
                    .contains("X-Auth-Token", "north")
                    .doesNotContain("hunter2");
        }
    }

    @Test
    void messagesThatWereSetAsideAreTakenInOrDiscarded() throws IOException {
        for (String body : List.of("{\"order\":17}", "junk")) {
            shop.node.intake("orders").accept(IncomingMessage.of(Map.of(), Map.of(), null, body.getBytes(UTF_8)));
        }
        assertThat(shop.run("status"))
                .satisfies(run -> assertThat(run.out()).contains("set-aside list --inbox orders"))
                .extracting(Invocation::status)
                .isEqualTo(1);
        assertThat(shop.run("set-aside show 2 --payload").out()).isEqualTo("junk");
        shop.run("set-aside take-in 1 --read id=/order").assertRefused(2, "json:/POINTER");

        Invocation taken = shop.run(
                "set-aside take-in --inbox orders --read id=json:/order --read type=constant:invoice.paid --yes --json");
        assertThat(taken.status()).isEqualTo(1);
        assertThat(taken.json().findValuesAsText("outcome")).containsExactly("STORED", "SET_ASIDE");
        shop.awaitPosted("17");

        shop.run("set-aside discard 1 2 --reason junk --yes").assertRefused(1, "has the id 1");
        assertThat(shop.json("set-aside discard 2 --reason junk --yes")
                        .required("discarded")
                        .asInt())
                .isEqualTo(1);
        assertThat(shop.json("set-aside list").required("messages")).isEmpty();
    }
}
