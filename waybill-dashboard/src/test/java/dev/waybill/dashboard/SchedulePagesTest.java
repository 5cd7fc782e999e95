package dev.waybill.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Schedule;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.time.ZoneOffset;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SchedulePagesTest {

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    /** It only registers the schedule, so that the row changes only by the operator's doing. */
    @AutoClose
    private final Waybill waybill = Waybill.builder(database.pool(4))
            .schedule(Schedule.named("nightly")
                    .cron("0 0 2 * * *", ZoneOffset.UTC)
                    .type("<b>night"))
            .publishOnly()
            .start();

    private final Dashboard dashboard = Dashboard.builder().build(waybill.operations());

    @Test
    void anOperatorSeesAScheduleAndPausesFiresAndResumesIt() {
        database.execute("UPDATE waybill_recurring SET last_at = '2026-01-01 02:00Z', next_at = '2026-01-02 02:00Z',"
                + " seen_at = '2026-01-01 03:00Z'");

        assertThat(text(Call.get(""), 200))
                .contains("1 thing needs", "The schedule nightly", "2026-01-01T02:00:00Z", "2026-01-02T02:00:00Z")
                .contains("&lt;b&gt;night", "pause-schedule?schedule=nightly")
                .doesNotContain("<b>night");
        assertThat(change("pause-schedule")).contains("Paused nightly.");
        assertThat(change("pause-schedule")).contains("Nothing was changed");
        assertThat(text(Call.get(""), 200)).contains("All is well", "1 schedule paused");

        assertThat(text(Call.get("fire-schedule?schedule=nightly"), 200))
                .contains("Fire nightly?", "No node serves it");
        assertThat(change("fire-schedule")).contains("Asked for an occurrence");
        assertThat(text(Call.get("fire-schedule?schedule=nightly"), 200)).contains("still waiting");

        assertThat(text(Call.get("resume-schedule?schedule=nightly"), 200)).contains("all are published");
        assertThat(change("resume-schedule")).contains("Resumed nightly.");
        assertThat(waybill.operations().status().schedules().get(0).paused()).isFalse();
        text(Call.get("pause-schedule?schedule=other"), 404);
        text(Call.post("api/pause-schedule?schedule=other", "{}"), 400);
        text(Call.get("pause-schedule?schedule=nightly&tenant=acme"), 404);
    }

    private String change(String page) {
        return text(Call.post("api/" + page + "?schedule=nightly", "{}"), 200);
    }

    private String text(Call call, int expected) {
        Call.Answer answer = call.to(dashboard);
        String text = new String(answer.bytes(), UTF_8);
        assertThat(answer.status()).as(text).isEqualTo(expected);
        return text;
    }
}
