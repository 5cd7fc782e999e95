package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InboxCommandsTest {

    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    @Test
    void aHeldKeyIsShownAndDiscardingAnInboxsMessagesSparesThoseThatWait() throws IOException {
        shop.node.intake("orders").accept(List.of(message("m1", "junk"), message("m2", "2"), message("m3", "3")));

        assertThat(shop.run("set-aside list").out())
                .containsPattern("orders +order-7 +holds 2 ")
                .containsPattern("orders +order-7 +behind 1 ");
        assertThat(shop.json("set-aside list").findValuesAsText("behind")).containsExactly("0", "1", "1");
        assertThat(shop.run("trace m3").out())
                .contains("set aside", "behind message 1", "set-aside list --inbox orders");
        shop.run("events show m3").assertRefused(1, "stopped at its inbox");

        assertThat(shop.json("set-aside discard --inbox orders --reason junk --dry-run")
                        .required("discarded")
                        .asInt())
                .isEqualTo(1);
        shop.run("set-aside discard --inbox orders --reason junk --yes");
        shop.awaitPosted("m2", "m3");
    }

    @Test
    void aStaleMessageIsTraced() throws IOException {
        try (Waybill node = Waybill.builder(shop.database.pool(2))
                .publishOnly()
                .inbox(Inbox.named("state").dropStale())
                .start()) {
            node.intake("state").accept(List.of(message("new", "5"), message("late", "3")));
        }

        assertThat(shop.run("trace order-7").out()).contains("late", "stopped at its inbox", "stale", "had version 5");
        assertThat(shop.json("trace late").findValuesAsText("state")).containsExactly("STALE");
    }

    private static IncomingMessage message(String id, String version) {
        Map<String, String> attributes =
                Map.of("id", id, "type", "invoice.paid", "partitionkey", "order-7", "keyversion", version);
        return IncomingMessage.of(attributes, Map.of(), null, "{}".getBytes(UTF_8));
    }
}
