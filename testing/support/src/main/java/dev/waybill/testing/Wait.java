package dev.waybill.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waiting on conditions. The deadline is far beyond any healthy run: it ends a test and measures nothing. */
public final class Wait {

    public static final Duration DEADLINE = Duration.ofSeconds(Long.getLong("waybill.deadline", 60));

    private Wait() {}

    public static void until(Callable<Boolean> condition) {
        conditions().until(condition);
    }

    public static void untilAsserted(ThrowingRunnable assertion) {
        conditions().untilAsserted(assertion);
    }

    public static void on(CountDownLatch latch) throws InterruptedException {
        if (!latch.await(DEADLINE.toSeconds(), TimeUnit.SECONDS)) {
            throw new AssertionError("The latch was not released in time.");
        }
    }

    private static ConditionFactory conditions() {
        return Awaitility.await()
                .atMost(DEADLINE)
                .pollDelay(Duration.ZERO)
                // Ever more slowly, because asking a database costs what the work that is waited for could use.
                .pollInterval((count, last) -> Duration.ofMillis(Math.min(5L * count, 250)))
                .pollInSameThread();
    }
}
