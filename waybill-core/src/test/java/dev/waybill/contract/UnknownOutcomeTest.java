package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.Retry;
import dev.waybill.Trace.State;
import dev.waybill.UnknownOutcome;
import dev.waybill.Waybill;
import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each way to lose an attempt's outcome, under each policy. */
@Tag("slow")
@Tag("policy")
class UnknownOutcomeTest extends ExternalContract {

    enum Mishap {
        KILLED,
        TIMED_OUT,
        STOPPED,
        SAID_SO,
        CLIENT_TIMEOUT,
        PLAIN_EXCEPTION,
        RESET
    }

    private final AtomicInteger lookups = new AtomicInteger();

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource
    void byDefaultItIsSentAgain(Mishap mishap) throws IOException {
        after(mishap, listener -> listener);
        if (mishap == Mishap.STOPPED) {
            skipSettlingTime();
        }

        awaitDone(2);
        assertThat(called()).containsExactly("e", "next");
        assertThat(calls.get(0).attempt()).isEqualTo(mishap == Mishap.STOPPED ? 1 : 2);
    }

    @ParameterizedTest
    @EnumSource
    void askingFirstSendsNothingIfTheEffectIsThere(Mishap mishap) throws IOException {
        after(mishap, listener -> listener.askFirst(event -> lookups.incrementAndGet() > 0));
        if (mishap != Mishap.TIMED_OUT) {
            skipSettlingTime();
        }

        awaitDone(2);
        assertThat(called()).containsExactly("next");
        assertThat(lookups).hasValue(1);
    }

    @ParameterizedTest
    @EnumSource
    void parkingNeverRepeatsUnasked(Mishap mishap) throws IOException {
        Waybill waybill = after(mishap, ExternalListener::parkWhenUnsure);

        awaitPending("e failed 1", "next waiting 0");
        assertThat(calls).isEmpty();
        assertThat(awaitFailed(waybill, "x").error()).startsWith("The outcome is unknown");

        waybill.operations().retry(awaitFailed(waybill, "x"));
        awaitDone(2);
        assertThat(called()).containsExactly("e", "next");
    }

    @Test
    void askingFirstSendsOnlyOnceTheLookupHasSaidNo() throws IOException {
        after(
                Mishap.SAID_SO,
                listener -> listener.askFirst(event -> {
                    if (lookups.incrementAndGet() == 1) {
                        throw new IOException("the lookup is down too");
                    }
                    return false;
                }));
        skipSettlingTime();
        skipSettlingTime();

        awaitDone(2);
        assertThat(calls).extracting(ExternalEvent::attempt).containsExactly(3, 1);
    }

    @Test
    void aLastAttemptIsStillAskedAbout() throws IOException {
        Waybill waybill = after(
                Mishap.SAID_SO,
                listener -> listener.retry(new Retry(1, QUICK.firstDelay(), QUICK.maxDelay()))
                        .askFirst(event -> lookups.incrementAndGet() > 1));
        skipSettlingTime();
        awaitPending("e failed 1", "next waiting 0");
        assertThat(awaitFailed(waybill, "x").error()).contains("lookup finds no effect");

        waybill.operations().retry(awaitFailed(waybill, "x"));
        awaitDone(2);
        assertThat(called()).containsExactly("next");
    }

    @Test
    void aCallThatNeverConnectedIsRetriedEvenWhenParking() {
        publish(
                start(calling(event -> {
                            if (event.attempt() == 1) {
                                throw new UncheckedIOException(new ConnectException("refused"));
                            }
                        })
                        .parkWhenUnsure()),
                event("e"));
        awaitDone(1);
        assertThat(called()).containsExactly("e", "e");
    }

    @Test
    void aFrozenNodeLosesItsLeaseAndChangesNothingWhenItWakes() throws IOException {
        backlog(calling(), List.of(event("e", "k")));
        ChildJvm sleeper = childInCall();
        sleeper.freeze();
        CountDownLatch finish = new CountDownLatch(1);
        Waybill successor = start(calling(event -> Wait.on(finish)));
        Wait.until(() -> !calls.isEmpty());
        long stamp = db.number("SELECT stamp FROM waybill_cursor");

        Files.createFile(folder.resolve("return"));
        sleeper.thaw();
        // The sleeper has tried to record its verdict.
        Wait.until(() -> db.number("SELECT stamp FROM waybill_cursor") != stamp);

        assertThat(pending()).containsExactly("e running 2");
        assertThat(sleeper.output()).contains(calls.get(0).idempotencyKey());
        finish.countDown();
        awaitFate(successor, "e", "x", State.APPLIED);
    }

    /** Has the first attempt at e end in the mishap, and returns a node whose later calls succeed. */
    private Waybill after(Mishap mishap, UnaryOperator<ExternalListener> policy) throws IOException {
        backlog(calling(), List.of(event("e", "k"), event("next", "k")));
        CountDownLatch first = new CountDownLatch(1);
        ExternalListener listener = policy.apply(ExternalListener.named("x").on(TYPE, byte[].class, event -> {
            if (mishap == Mishap.KILLED || first.getCount() == 0) {
                calls.add(event);
                return;
            }
            first.countDown();
            switch (mishap) {
                case SAID_SO -> throw new UnknownOutcome("504");
                case CLIENT_TIMEOUT -> throw new UncheckedIOException(new SocketTimeoutException("read timed out"));
                case PLAIN_EXCEPTION -> throw new IllegalStateException("DEADLINE_EXCEEDED");
                case RESET -> throw new SocketException("connection reset");
                default -> Wait.on(new CountDownLatch(1));
            }
        }));
        listener.timeout(mishap == Mishap.TIMED_OUT ? Duration.ofSeconds(1) : Duration.ofHours(1));
        if (mishap == Mishap.KILLED) {
            childInCall().kill();
        } else if (mishap == Mishap.STOPPED) {
            try (Waybill stopping =
                    node().listener(listener).drainTimeout(Duration.ZERO).start()) {
                Wait.until(() -> first.getCount() == 0);
            }
        }
        return start(listener);
    }

    /** A lookup waits for as long as the timeout, which is an hour so that no pause of the machine can trip it. */
    private void skipSettlingTime() {
        String now = engine.sql.now();
        Wait.until(() ->
                db.number("SELECT count(*) FROM waybill_pending WHERE due_at > " + now + " + INTERVAL '30' MINUTE")
                        == 1);
        db.execute("UPDATE waybill_pending SET due_at = " + now + " WHERE position = 1");
        engine.sql.askForSurvey(db);
    }

    private ChildJvm childInCall() throws IOException {
        ChildJvm child = closeLater(new ChildJvm(
                List.of(),
                ChildNode.class,
                db.url(),
                "WAIT_IN_CALL",
                "false",
                folder.resolve("return").toString()));
        Wait.until(() -> child.output().contains(ChildNode.INSIDE));
        return child;
    }
}
