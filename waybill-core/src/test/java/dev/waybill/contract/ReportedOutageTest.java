package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.ServiceDown;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportedOutageTest extends ExternalContract {

    /** A node's first success ends any inferred outage, whose events get an attempt back and are due at once. */
    @Test
    void anEventThatAlwaysSaysServiceDownIsNotRefundedWhenOthersGetThrough() {
        ExternalListener listener = calling(event -> {
                    if (event.id().equals("bad")) {
                        throw new ServiceDown("503");
                    }
                })
                .retry(new Retry(3, Duration.ofHours(1), Duration.ofHours(1)));
        try (Waybill first = start(listener)) {
            publish(first, event("bad"));
            spendAttempt(first, 1);
            skipBackoff();
            spendAttempt(first, 2);
        }
        Waybill second = start(listener);
        calls.clear();

        publish(second, event("sound", "k"), event("behind", "k"));
        Wait.until(() -> called().contains("behind"));

        awaitPending("bad due 2");
        assertThat(called()).doesNotContain("bad");
        skipBackoff();
        awaitPending("bad failed 3");
    }

    private void spendAttempt(Waybill node, int number) {
        Wait.until(() -> {
            publish(node, NewEvent.json(TYPE, "{}"));
            return pending().contains("bad due " + number) && waitsForLong();
        });
    }

    private boolean waitsForLong() {
        String soon = engine.sql.now() + " + INTERVAL '10' MINUTE";
        return db.rows("SELECT position FROM waybill_pending WHERE due_at > " + soon)
                .equals(List.of("1"));
    }

    private void skipBackoff() {
        db.execute("UPDATE waybill_pending SET due_at = " + engine.sql.now() + " WHERE position = 1");
        engine.sql.askForSurvey(db);
    }
}
