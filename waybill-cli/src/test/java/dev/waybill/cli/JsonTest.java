package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.NewEvent;
import dev.waybill.testing.PostgresServer;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Members take their names from the Java API, and scripts rely on them. */
class JsonTest {

    private static final String EVENT = "id key position source tenant tenantTrusted time type version";

    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    @Test
    void answersKeepTheirMembers() throws IOException {
        shop.publish("bad", "a", "No account");

        JsonNode status = shop.json("status");
        assertHas(
                status,
                "healthy problems now setAside head prunedUntil logRetentionSeconds tableBytes tenants tenantProblems");
        assertHas(status.at("/problems/0"), "check level text mend");
        assertHas(
                status.at("/subscriptions/0"),
                "name kind types lanes paused pausedTenants unattended stalled serviceDownSince keepsFailing backlog backlogExact"
                        + " oldestSeconds retrying waiting failed lastProgress holdsPruningBack");
        assertHas(
                shop.json("failed list").at("/groups/0"),
                "group subscription error count waitingBehind firstFailed lastFailed");
        JsonNode failed = shop.json("failed list --events").at("/failed/0");
        assertHas(failed, "subscription attempts error failedAt");
        assertThat(failed.path("event").fieldNames()).toIterable().containsExactly(EVENT.split(" "));
        assertHas(shop.json("failed show").at("/failed/0/event"), EVENT + " payload sealed headers");
        assertHas(shop.json("events show bad"), EVENT + " fates payload sealed headers contentType incoming");
        assertHas(
                shop.json("trace bad").at("/events/0/fates/0"),
                "subscription state at attempts error behind actor reason");
        assertHas(shop.json("retention"), "logRetentionSeconds claimRetentionSeconds prunedUntil tableBytes");
        assertThat(shop.run("retention --log 7d --dry-run --json").out()).contains("\"logRetentionSeconds\":604800}");
    }

    @Test
    void anEventThatIsNotInTheLogHasNoPositionAndNoVersion() throws IOException {
        shop.publish(NewEvent.json("invoice.paid", "{}").withId("later").scheduledAfter(Duration.ofDays(1)));

        assertThat(shop.json("trace later").at("/events/0").toString())
                .contains("\"position\":null", "\"version\":null")
                .doesNotContain("\"event\"");
    }

    private static void assertHas(JsonNode object, String names) {
        assertThat(object.fieldNames()).toIterable().contains(names.split(" "));
    }
}
