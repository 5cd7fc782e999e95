package dev.waybill.internal.deliver.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Retry;
import dev.waybill.testing.LogCapture;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OutageTrackerTest {

    private long now = 1;
    private final OutageTracker tracker = new OutageTracker("s", Retry.DEFAULT, true, () -> now);

    @Test
    void manyFailingKeysAreAnOutageWhosePausesGrowToTwoSeconds() {
        assertThat(failKeys(0, 19)).isZero();
        assertThat(tracker.pause()).isZero();

        assertThat(fail("k19", 1)).isTrue();
        assertThat(tracker.pause()).isBetween(Duration.ofMillis(1), Duration.ofMillis(2));

        failKeys(20, 1000);
        assertThat(tracker.pause()).hasMillis(2048);
        assertThat(tracker.nextProbeAt()).isEqualTo(now + 2_048_000_000L);
    }

    @Test
    void oneTenantsKeysAreManyOnlyWithFiveOfOthers() {
        for (int i = 0; i < 105; i++) {
            assertThat(tracker.pause()).isZero();
            tracker.failed(new OutageTracker.Failure(0, i, i < 100 ? "a" : "b", null, 1, Duration.ZERO, "broken"));
        }
        assertThat(tracker.pause()).isPositive();
    }

    @Test
    void oneSuccessEndsThePausesAndThreeEndTheOutage() {
        failKeys(0, 1000);

        tracker.succeeded(now);
        assertThat(tracker.pause()).isZero();
        assertThat(tracker.problem()).isPresent();
        assertThat(tracker.owesRelease()).isFalse();

        tracker.succeeded(now);
        tracker.succeeded(now);
        assertThat(tracker.problem()).isEmpty();
        assertThat(tracker.owesRelease()).isTrue();
    }

    @Test
    void nineteenFailuresInTwentyStayOneOutageAndFourInFiveAreNone() {
        for (int round = 0; round < 100; round++) {
            assertThat(failKeys(4 * round, 4 * round + 4)).isZero();
            tracker.succeeded(now);
        }
        failKeys(1000, 1020);
        for (int round = 100; round < 200; round++) {
            tracker.succeeded(now);
            assertThat(failKeys(19 * round, 19 * round + 19)).isEqualTo(19);
        }
    }

    @Test
    void eventsThatKeepFailingWhileOthersGetThroughAreTheirOwnFault() {
        tracker.succeeded(now);
        pass(Duration.ofSeconds(30));

        for (int key = 0; key < 100; key++) {
            assertThat(fail("k" + key, 8)).isFalse();
        }
    }

    @Test
    void aHandfulWithNothingElseShowsWithinAMinuteAndSlowsNothing() {
        tracker.succeeded(now);
        pass(Duration.ofMinutes(1));
        for (int attempt = 1; attempt <= 5; attempt++) {
            assertThat(fail("k", attempt)).isFalse();
            pass(Duration.ofMillis(500L << (attempt - 1)));
        }

        for (int attempt = 6; attempt < 200; attempt++) {
            assertThat(fail("k" + attempt % 3, attempt)).isTrue();
        }
        assertThat(tracker.pause()).isZero();
        assertThat(tracker.problem()).isEmpty();
        tracker.succeeded(now);
        assertThat(tracker.owesRelease()).isTrue();
    }

    @Test
    void oneTimeoutIsNoOutageButTwoAre() {
        pass(Duration.ofSeconds(30));

        assertThat(tracker.failed(new OutageTracker.Failure(0, 1, "", null, 1, Duration.ofSeconds(30), "slow")))
                .isFalse();
        assertThat(tracker.failed(new OutageTracker.Failure(0, 2, "", null, 1, Duration.ofSeconds(30), "slow")))
                .isTrue();
    }

    @Test
    void itLogsTheStartAndThenASummaryEachMinute() {
        try (LogCapture log = new LogCapture()) {
            failKeys(0, 120);
            pass(Duration.ofMinutes(1));
            failKeys(120, 200);

            assertThat(log.text().lines()).hasSize(2);
            assertThat(log.text()).contains("101 more attempts have failed in 60 s. The last error: broken");
        }
    }

    @Test
    void aReportEndsOnlyWithACallThatBeganAfterIt() {
        long before = now;
        pass(Duration.ofSeconds(1));
        assertThat(tracker.reportedDown(0, 1, before, "Down.")).isTrue();
        long probeAt = tracker.nextProbeAt();

        assertThat(tracker.reportedDown(0, 2, before, "Down.")).isFalse();
        tracker.succeeded(before);
        assertThat(tracker.nextProbeAt()).isEqualTo(probeAt).isGreaterThan(now);

        tracker.succeeded(now);
        assertThat(tracker.problem()).isEmpty();
        assertThat(tracker.nextProbeAt()).isZero();
    }

    @Test
    void itForgetsAnOutageOnceEveryLaneThatMetItHasCaughtUp() {
        failKeys(0, 20);
        tracker.reportedDown(512, 1, now, "Down.");

        tracker.caughtUp(0);
        assertThat(tracker.problem()).isPresent();
        tracker.caughtUp(512);
        assertThat(tracker.problem()).isEmpty();
        assertThat(tracker.pause()).isZero();
    }

    @Test
    void marksFromElsewhereAreReleasedOnlyAfterASuccess() {
        tracker.expectMarks();
        assertThat(tracker.owesRelease()).isFalse();

        tracker.succeeded(now);
        assertThat(tracker.owesRelease()).isTrue();
        tracker.released();
        tracker.succeeded(now);
        assertThat(tracker.owesRelease()).isFalse();
    }

    /** Returns how many of the failures were part of an outage. */
    private long failKeys(int from, int to) {
        return IntStream.range(from, to).filter(key -> fail("k" + key, 1)).count();
    }

    private boolean fail(String key, int attempt) {
        return tracker.failed(new OutageTracker.Failure(0, 1, "", key, attempt, Duration.ZERO, "broken\n\tat here"));
    }

    private void pass(Duration time) {
        now += time.toNanos();
    }
}
