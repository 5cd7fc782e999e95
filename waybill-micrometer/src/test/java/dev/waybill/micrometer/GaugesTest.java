package dev.waybill.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Listener;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.Schedule;
import dev.waybill.ServiceDown;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GaugesTest extends Rig {

    private static final String BACKLOG = series("subscription_backlog", "ledger");
    private static final String AGE = "waybill_status_age_seconds";

    @Test
    void theBacklogAndItsAgeGrowWhilePausedAndThenGo() {
        waybill = node().listener("ledger", TYPE, NOTHING).startPaused().start();
        gauges = WaybillGauges.start(waybill.operations(), registry, OFTEN);
        String oldest = series("subscription_oldest_age_seconds", "ledger");

        publish(event("1"), event("2"));
        await(BACKLOG, 2);
        // The backlog counts the outbox too.
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_log") == 2);
        db.execute("UPDATE waybill_log SET sequenced_at = sequenced_at - interval '1 hour'");

        Wait.untilAsserted(() -> assertThat(scrape().get(oldest)).isBetween(3600.0, 3900.0));
        await(series("subscription_paused", "ledger"), 1);
        waybill.operations().resume("ledger");
        await(BACKLOG, 0);
        await(oldest, 0);
        await(series("subscription_paused", "ledger"), 0);
    }

    @Test
    void whatIsInTroubleShows() {
        waybill = node().listener("ledger", TYPE, (event, tx) -> {
                    throw new PermanentFailure("no such account");
                })
                .listener(Listener.named("stock")
                        .on(TYPE, byte[].class, (event, tx) -> {
                            throw new IllegalStateException("later");
                        })
                        .retry(new Retry(2, Duration.ofHours(1), Duration.ofHours(1))))
                .listener(ExternalListener.named("mail").on(TYPE, byte[].class, event -> {
                    throw new ServiceDown("no answer");
                }))
                .inbox(Inbox.named("shop"))
                .start();
        gauges = WaybillGauges.start(waybill.operations(), registry, OFTEN);

        publish(event("1").withKey("k"), event("2").withKey("k"), event("3").withKey("k"));
        waybill.intake("shop").accept(IncomingMessage.unreadable("garbled", Map.of(), new byte[0]));

        await(series("subscription_failed", "ledger"), 1);
        await(series("subscription_waiting", "ledger"), 2);
        await(series("subscription_retrying", "stock"), 1);
        await(series("subscription_service_down", "mail"), 1);
        await("waybill_inbox_set_aside{inbox=\"shop\"}", 1);
        assertThat(scrape())
                .containsEntry(series("subscription_failed", "stock"), 0.0)
                .containsEntry(series("subscription_retrying", "ledger"), 0.0)
                .containsEntry(series("subscription_service_down", "ledger"), 0.0);
    }

    @Test
    void anOverdueScheduleShowsUnlessItIsPaused() {
        waybill = node().schedule(
                        Schedule.named("n").cron("0 0 2 29 2 *", ZoneOffset.UTC).type(TYPE))
                .publishOnly()
                .start();
        gauges = WaybillGauges.start(waybill.operations(), registry, OFTEN);
        String overdue = "waybill_schedule_overdue{schedule=\"n\"}";

        await(overdue, 0);
        db.execute("UPDATE waybill_recurring SET next_at = '2024-02-29 02:00Z'");
        await(overdue, 1);
        waybill.operations().schedules().pause("n");
        await(overdue, 0);
        await("waybill_schedule_paused{schedule=\"n\"}", 1);
    }

    @Test
    void gaugesComeAndGoWithTheirSubscription() {
        waybill = node().start();
        gauges = WaybillGauges.start(waybill.operations(), registry, OFTEN);

        node().listener("ledger", TYPE, NOTHING).publishOnly().start().close();
        db.execute("UPDATE waybill_subscription SET created_at = created_at - interval '1 hour'");
        await(series("subscription_unattended", "ledger"), 1);
        waybill.operations().remove("ledger");

        Wait.untilAsserted(() -> assertThat(scrape()).containsOnlyKeys(AGE));
        gauges.close();
        assertThat(scrape()).isEmpty();
    }

    @Test
    void aScrapeGetsTheLastValuesWhileTheDatabaseIsSilentOrDown() throws Exception {
        waybill = node().listener("ledger", TYPE, NOTHING).startPaused().start();
        publish(event("1"));
        try (TcpProxy network = new TcpProxy(db.server().port());
                LogCapture log = new LogCapture()) {
            Operations far = Operations.open(db.pool(config -> {
                config.setJdbcUrl(db.server().url(db.name(), network.port()));
                config.setConnectionTimeout(500);
                // The pool starts with a connection, so that opening does not race with the short timeout.
                config.setMinimumIdle(1);
                config.setInitializationFailTimeout(Wait.DEADLINE.toMillis());
            }));
            gauges = WaybillGauges.start(far, registry, OFTEN);
            await(BACKLOG, 1);

            network.silence();
            publish(event("2"));
            Wait.until(() -> scrape().get(AGE) > 1);
            network.refuse();
            Wait.until(() -> log.text().contains("The gauges keep their last values"));
            assertThat(scrape()).containsEntry(BACKLOG, 1.0);

            network.restore();
            await(BACKLOG, 2);
            Wait.until(() -> scrape().get(AGE) < 1);
        }
    }

    @Test
    void anIntervalOfNothingIsRefusedBeforeAnyGaugeExists() {
        waybill = node().start();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> WaybillGauges.start(waybill.operations(), registry, Duration.ZERO))
                .withMessageContaining("interval is PT0S");
        assertThat(scrape()).isEmpty();
    }
}
