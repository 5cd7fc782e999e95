package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Taking over a dead node's calls, and only a dead node's. The server sees a death as sockets that close. */
class PresenceTest extends ExternalContract {

    private final CountDownLatch finish = new CountDownLatch(1);

    @Test
    void aDeadNodesCallsAreTakenOverBeforeTheirLeasesEnd() throws IOException {
        TcpProxy doomed = proxy();
        inCall(through(doomed), through(doomed));
        awaitNamed(true);
        start(calling());

        doomed.refuse();
        String leaseEnd = db.rows("SELECT due_at FROM waybill_pending WHERE state = 'running'")
                .get(0);

        awaitDone(2);
        assertThat(called()).containsExactly("e", "e", "next");
        assertThat(db.number("SELECT count(*) FROM waybill_claim WHERE claimed_at >= '" + leaseEnd + "'"))
                .isZero();
        doomed.restore();
        finish.countDown();
    }

    @Test
    void aNodeThatLosesOnlyItsOwnSessionKeepsItsCalls() throws IOException {
        TcpProxy session = proxy();
        inCall(db.pool(10), through(session));
        long holder = awaitNamed(true);
        start(calling());

        session.refuse();
        awaitNamed(false);
        session.restore();
        assertThat(awaitNamed(true)).isEqualTo(holder);

        // It cannot know whether the server still has this one.
        session.silence();
        awaitNamed(false);
        session.refuse();

        finish.countDown();
        awaitDone(2);
        assertThat(called()).containsExactly("e", "next");
    }

    @Test
    void aNodeWithNoConnectionToSpareNamesNoLock() {
        DataSource small = db.pool(2);
        backlog(calling(), List.of(event("e")));
        start(node(small).listener(waiting()));
        awaitPending("e running 1");

        assertThat(db.number("SELECT holder FROM waybill_pending")).isZero();
        finish.countDown();
    }

    private void inCall(DataSource pool, DataSource session) {
        backlog(calling(), List.of(event("e", "k"), event("next", "k")));
        start(node(pool).wakeUpDataSource(session).drainTimeout(Duration.ZERO).listener(waiting()));
        Wait.until(() -> !calls.isEmpty());
    }

    private ExternalListener waiting() {
        return calling(event -> Wait.on(finish));
    }

    private long awaitNamed(boolean named) {
        String holder = "SELECT holder FROM waybill_pending WHERE state = 'running'";
        Wait.until(() -> (db.number(holder) != 0) == named);
        return db.number(holder);
    }
}
