package dev.waybill.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class InboxPagesTest {
    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    private final Dashboard dashboard = Dashboard.builder().build(shop.operations);

    @Test
    void showsWhatWasStaleAndWhatWaitsBehindWhat() {
        try (Waybill node = Waybill.builder(shop.database.pool(2))
                .publishOnly()
                .inbox(Inbox.named("state").dropStale())
                .start()) {
            node.intake("state")
                    .accept(List.of(
                            message("new", "5"), message("late", "3"), message("bad", "x"), message("next", "7")));
        }

        assertThat(page("event?id=late")).contains("Stale", "already had version 5", "stopped at its inbox");
        assertThat(page("event?id=next")).contains("Set aside", "behind message 1");
        assertThat(page("key?key=%3Cb%3E")).contains("Stale", "Set aside").doesNotContain("Nothing holds these back");
        assertThat(page("set-aside")).contains("holds back 1 message", "&lt;b&gt;", ">message 1</a>");
        assertThat(page("message?id=2")).contains(">message 1</a>");
        assertThat(Call.get("api/set-aside").to(dashboard).json().findValuesAsText("behind"))
                .containsExactly("0", "1");
    }

    private String page(String target) {
        return Call.get(target).to(dashboard).text();
    }

    private static IncomingMessage message(String id, String version) {
        Map<String, String> attributes =
                Map.of("id", id, "type", "invoice.paid", "partitionkey", "<b>", "keyversion", version);
        return IncomingMessage.of(attributes, Map.of(), null, "{}".getBytes(UTF_8));
    }
}
