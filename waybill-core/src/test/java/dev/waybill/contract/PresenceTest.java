package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.RetryAfter;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Taking over a dead node's calls, and only a dead node's. The server sees a death as sockets that close. */
class PresenceTest extends ExternalContract {

    /** No renewal falls due during a test, and no grace runs out. */
    private static final Duration LONG = Duration.ofHours(1);

    private final CountDownLatch finish = new CountDownLatch(1);

    @Test
    void aDeadNodesCallsAreTakenOverBeforeTheirLeasesEnd() throws IOException {
        TcpProxy doomed = proxy();
        TcpProxy session = proxy();
        inCall(through(doomed), through(session), waiting());
        long holder = awaitNamed(true);
        start(calling());

        // In this order, or it could still say that it lives.
        doomed.refuse();
        session.refuse();

        // Its lease is kept from running out, however long this takes.
        Wait.until(() -> {
            db.execute("UPDATE waybill_pending SET due_at = " + inSeconds(14) + " WHERE holder = ?", holder);
            return calls.size() > 1;
        });
        awaitDone(2);
        assertThat(called()).containsExactly("e", "e", "next");
        doomed.restore();
        session.restore();
        finish.countDown();
    }

    @Test
    void aNodeThatLosesOnlyItsOwnSessionKeepsItsCalls() throws IOException {
        TcpProxy session = proxy();
        inCall(db.pool(10), through(session), waiting().lease(LONG));
        long holder = awaitNamed(true);
        start(calling().lease(LONG));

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

    /** A proxy or a driver can put a new session behind a connection, and report nothing. */
    @Test
    void aNodeWhoseLockGoesWithoutAnErrorStopsNamingIt() {
        LogCapture log = closeLater(new LogCapture());
        AtomicBoolean lose = new AtomicBoolean();
        String release = engine == Engine.POSTGRESQL ? "SELECT pg_advisory_unlock_all()" : "SELECT RELEASE_ALL_LOCKS()";
        DataSource session = Interludes.in(db.pool(1), connection -> {
            if (lose.getAndSet(false)) {
                Jdbc.execute(connection, release);
            }
        });
        inCall(db.pool(10), session, waiting().lease(LONG));
        awaitNamed(true);
        assertThat(log.text()).doesNotContain("lost its session lock");

        lose.set(true);

        Wait.until(() -> log.text().contains("lost its session lock"));
        awaitNamed(false);
        finish.countDown();
    }

    @Test
    void aNodeThatIsTakenOverBetweenLeasingAndCallingDoesNotCall() throws Exception {
        TcpProxy session = proxy();
        AtomicBoolean pause = new AtomicBoolean();
        CountDownLatch paused = new CountDownLatch(1);
        CountDownLatch resume = new CountDownLatch(1);
        DataSource pool = Interludes.in(db.pool(10), connection -> {
            boolean dispatcher = Thread.currentThread().getName().contains("dispatcher");
            if (dispatcher && pause.get() && pending().contains("e running 1") && pause.getAndSet(false)) {
                paused.countDown();
                Wait.on(resume);
            }
        });
        Waybill slow = start(node(pool).wakeUpDataSource(through(session)).listener(waiting()));
        publish(slow, event("first"));
        Wait.until(() -> !calls.isEmpty());
        awaitNamed(true);
        finish.countDown();
        // Or the successor would take this call over too.
        awaitDone(1);
        pause.set(true);
        publish(slow, event("e", "k"), event("next", "k"));
        Wait.on(paused);

        session.refuse();
        try (Waybill successor = node().listener(calling()).start()) {
            awaitDone(3);
        }
        resume.countDown();

        publish(slow, event("last"));
        awaitDone(4);
        assertThat(called()).containsExactly("first", "e", "next", "last");
    }

    /** With a change feed the poll rests until the next row is due, and no feed reports that one is due sooner. */
    @Test
    void aRetryIsMadeIfItsNodeDiesBeforeTellingAnyone() {
        backlog(calling(), List.of(event("e")));
        try (Waybill first = node().listener(calling(event -> {
                    throw new RetryAfter(Duration.ofHours(2), "429");
                }))
                .start()) {
            awaitPending("e due 1");
        }
        db.execute("UPDATE waybill_pending SET state = 'running', token = 1, holder = 0, due_at = " + inSeconds(3000));
        Waybill survivor = start(node().pollInterval(LONG).listener(calling().lease(LONG)));
        // By then it has seen that the other call is taken.
        publish(survivor, event("other"));
        awaitDone(1);

        db.execute("UPDATE waybill_pending SET state = 'due', token = NULL, due_at = " + inSeconds(1));

        awaitDone(2);
        assertThat(called()).containsExactly("e", "other", "e");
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

    private void inCall(DataSource pool, DataSource session, ExternalListener listener) {
        backlog(calling(), List.of(event("e", "k"), event("next", "k")));
        start(node(pool).wakeUpDataSource(session).drainTimeout(Duration.ZERO).listener(listener));
        Wait.until(() -> !calls.isEmpty());
    }

    private String inSeconds(int seconds) {
        return engine.sql.now() + " + INTERVAL '" + seconds + "' SECOND";
    }

    private ExternalListener waiting() {
        return calling(event -> Wait.on(finish));
    }

    private long awaitNamed(boolean named) {
        // A second read could differ: a node stops naming its lock whenever its session is slow to answer.
        AtomicLong holder = new AtomicLong();
        Wait.until(() -> {
            holder.set(db.number("SELECT holder FROM waybill_pending WHERE state = 'running'"));
            return (holder.get() != 0) == named;
        });
        return holder.get();
    }
}
