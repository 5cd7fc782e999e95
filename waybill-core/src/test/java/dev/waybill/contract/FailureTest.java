package dev.waybill.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.FailedEvent;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Listeners that fail. Each test's bad event follows a good one, because a lane's first event takes another path. */
class FailureTest extends Contract {

    private static final Duration SHORT = Duration.ofMillis(500);

    private final AtomicInteger calls = new AtomicInteger();

    interface Fault {
        void strike(Connection connection) throws Exception;
    }

    @Test
    void oneOfThreeListenersFailsAndTheOthersRunOnce() {
        Waybill waybill = start(
                applying("a", (event, tx) -> calls.incrementAndGet()),
                applying("b", (event, tx) -> {
                    throw new IllegalStateException("no such account");
                }),
                applying("c", (event, tx) -> calls.incrementAndGet()));
        publish(waybill, event("e", "k"));

        FailedEvent failed = awaitFailed(waybill, "b");
        awaitRest();
        assertThat(failed.event().id()).isEqualTo("e");
        assertThat(failed.attempts()).isEqualTo(3);
        assertThat(failed.error()).startsWith("java.lang.IllegalStateException: no such account\n\tat ");
        assertThat(db.rows("SELECT listener FROM effect ORDER BY listener")).containsExactly("a", "c");
        assertThat(calls).hasValue(2);
    }

    @Test
    void retriesWaitTheirDelayAndAreNumbered() {
        List<Long> times = new CopyOnWriteArrayList<>();
        Waybill waybill = start(applying("l", (event, tx) -> {
                    times.add(System.nanoTime());
                    if (event.attempt() < 3) {
                        throw new IllegalStateException("not yet");
                    }
                })
                .retry(new Retry(5, Duration.ofMillis(200), Duration.ofSeconds(1))));
        publish(waybill, event("e"));

        awaitApplied("l", "e");
        assertThat(db.rows("SELECT attempt FROM effect")).containsExactly("3");
        assertThat(Duration.ofNanos(times.get(1) - times.get(0))).isGreaterThan(Duration.ofMillis(99));
        assertThat(Duration.ofNanos(times.get(2) - times.get(1))).isGreaterThan(Duration.ofMillis(199));
    }

    @Test
    void aPermanentFailureIsNotRetriedEvenWhenWrapped() {
        FailedEvent failed = failWith(connection -> {
            throw new IllegalStateException(new PermanentFailure("the account is closed"));
        });

        assertThat(failed.attempts()).isEqualTo(1);
        assertThat(failed.error()).contains("Caused by: dev.waybill.PermanentFailure: the account is closed");
        assertThat(calls).hasValue(1);
    }

    @Test
    void anErrorFailsTheEventAndTheWorkerLivesOn() {
        FailedEvent failed = failWith(connection -> {
            throw new StackOverflowError("too deep");
        });

        assertThat(failed.error()).startsWith("java.lang.StackOverflowError: too deep");
        assertThat(calls).hasValue(3);
    }

    @Test
    void errorTextIsStoredCleanedAndCut() {
        FailedEvent failed = failWith(connection -> {
            throw new IllegalStateException(
                    "nul\0 half\ud83d escape\u001b[2J " + "é".repeat(10_000_000), new SQLException("the root"));
        });

        assertThat(failed.attempts()).isEqualTo(3);
        assertThat(failed.error()).contains("nul\ufffd half\ufffd escape\ufffd[2J éé", "SQLException: the root");
        assertThat(failed.error().getBytes(UTF_8).length).isLessThanOrEqualTo(8192);
    }

    @Test
    void aListenerThatNeverReturnsFailsAndCannotWriteWhenItWakes() {
        Semaphore wake = new Semaphore(0);
        AtomicInteger refused = new AtomicInteger();
        FailedEvent failed = failWith(SHORT, "acquireUninterruptibly", connection -> {
            wake.acquireUninterruptibly();
            try {
                Jdbc.execute(connection, "DELETE FROM effect");
            } catch (SQLException e) {
                refused.incrementAndGet();
            }
        });

        assertThat(failed.attempts()).isEqualTo(3);
        assertThat(failed.error()).contains("timeout of 500 ms", "acquireUninterruptibly");
        // A timeout is excused if the database is slow to answer afterwards, so there may be more calls than attempts.
        wake.release(1000);
        Wait.until(() -> refused.get() == calls.get());
        assertThat(applied("l")).containsExactlyInAnyOrder("good", "other");
    }

    @Test
    void anEventThatAlwaysOutlastsTheTimeoutInTheDatabaseFails() {
        FailedEvent failed = failWith(SHORT, "", connection -> Jdbc.execute(connection, engine.sql.sleepForAnHour()));

        assertThat(failed.attempts()).isEqualTo(3);
        assertThat(failed.error()).contains("timeout of 500 ms");
    }

    @Test
    void anEventThatAlwaysLosesItsConnectionIsNotMistakenForAnOutage() {
        assertThat(failWith(connection -> Jdbc.execute(connection, engine.sql.endOwnSession()))
                        .attempts())
                .isEqualTo(3);
    }

    @Test
    void anEventThatAlwaysConflictsFailsInTheEnd() {
        FailedEvent failed = failWith(connection -> {
            throw new SQLException("could not serialize", "40001");
        });
        assertThat(failed.attempts()).isEqualTo(3);
    }

    @Test
    void aPassingConflictSpendsNoAttempt() {
        Waybill waybill = start(applying("l", (event, tx) -> {
                    if (calls.incrementAndGet() % 4 != 0) {
                        throw new SQLException("could not serialize", "40001");
                    }
                })
                .retry(Retry.attempts(1)));
        publish(waybill, event("a", "k"), event("b", "k"));

        awaitApplied("l", "a", "b");
        assertThat(db.rows("SELECT attempt FROM effect")).containsExactly("1", "1");
    }

    @Test
    void aPayloadThatNoLongerDeserialisesFailsWithItsBytesIntact() {
        record Payment(BigDecimal amount) {}
        String unreadable = "{ \"amount\" : \"ten\" }";
        Waybill waybill = start(Listener.named("l")
                .on(TYPE, Payment.class, (event, tx) -> apply("l", event, tx))
                .lanes(1));
        publish(
                waybill,
                NewEvent.json(TYPE, unreadable),
                NewEvent.json(TYPE, "{\"amount\":10}").withId("good"));

        FailedEvent failed = awaitFailed(waybill, "l");
        assertThat(waybill.operations()
                        .event(failed.event().position())
                        .orElseThrow()
                        .payload())
                .asString(UTF_8)
                .isEqualTo(unreadable);
        assertThat(failed.error()).contains("cannot be read as Payment");
        awaitApplied("l", "good");
    }

    private FailedEvent failWith(Fault fault) {
        return failWith(Wait.DEADLINE, "", fault);
    }

    /** A machine that stalls can make any event miss a short timeout, so what fails in another way is tried again. */
    private FailedEvent failWith(Duration timeout, String inError, Fault fault) {
        Waybill waybill = start(applying("l", (event, tx) -> {
                    if (event.id().equals("bad")) {
                        calls.incrementAndGet();
                        fault.strike(tx.connection());
                    }
                })
                .timeout(timeout)
                .lanes(1));
        Predicate<FailedEvent> stalled = failed -> timeout.equals(SHORT)
                && !(failed.event().id().equals("bad") && failed.error().contains(inError));
        publish(waybill, event("good", "k"), event("bad", "k"));
        awaitFailed(waybill, "l");
        publish(waybill, event("other", "j"));
        Wait.until(() -> {
            List<FailedEvent> failed = waybill.operations().failed("l", 10);
            failed.stream().filter(stalled).forEach(waybill.operations()::retry);
            return failed.size() == 1
                    && !stalled.test(failed.get(0))
                    && applied("l").size() >= 2;
        });
        assertThat(applied("l")).containsExactlyInAnyOrder("good", "other");
        FailedEvent failed = awaitFailed(waybill, "l");
        assertThat(failed.event().id()).isEqualTo("bad");
        return failed;
    }
}
