package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Schedule;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneId;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ScheduleCommandsTest {

    @AutoClose
    private final Shop shop = new Shop(PostgresServer.shared());

    @Test
    void aScheduleIsListedPausedFiredResumedAndRemoved() throws IOException {
        TestDatabase db = shop.database;
        assertThat(shop.run("schedules list").out()).contains("There are no schedules");
        try (Waybill node = Waybill.builder(db.pool(3))
                .pollInterval(Duration.ofMillis(50))
                .schedule(Schedule.named("leap")
                        .cron("0 0 2 29 2 *", ZoneId.of("Europe/Berlin"))
                        .type("year.leapt"))
                .start()) {
            assertThat(shop.run("schedules list").out())
                    .containsPattern(
                            "leap +ok .* \\d{4}-02-29T01:00:00Z +0 0 2 29 2 \\* +Europe/Berlin +all +year.leapt");
            shop.run("schedules fire lep --yes").assertRefused(2, "Did you mean leap?");
            shop.run("schedules fire leap").assertRefused(2, "one more year.leapt event");
            shop.run("schedules remove leap --yes").assertRefused(1, "would add it again");

            assertThat(shop.run("schedules pause leap").out()).contains("Paused leap");
            assertThat(shop.run("status").out()).containsPattern("leap +paused").contains("1 paused schedule");
            assertThat(shop.json("schedules fire leap --yes").at("/fired/0").asText())
                    .isEqualTo("leap");
            Wait.until(() -> shop.run("events list").out().contains("year.leapt"));
        }

        db.execute("UPDATE waybill_recurring SET next_at = '2024-02-29 01:00Z', seen_at = '2024-02-28 01:00Z'");
        assertThat(shop.run("schedules resume leap --skip", "done by hand").out())
                .contains("since 2024-02-29T01:00:00Z, it publishes none", "No node serves it");
        assertThat(shop.run("actions").out()).contains("resume schedule", "done by hand");
        Invocation status = shop.run("status");
        assertThat(status.status()).isEqualTo(1);
        assertThat(status.out())
                .contains("The schedule leap is served by no node")
                .doesNotContain("Nothing needs");
        assertThat(shop.json("schedules list").at("/schedules/0/overdue").asBoolean())
                .isTrue();

        assertThat(shop.run("schedules remove leap --yes").out()).contains("Removed leap");
        assertThat(shop.run("status").status()).isZero();
    }
}
