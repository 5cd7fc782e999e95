package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing a node on a thread that is interrupted, as after an executor's {@code shutdownNow}. */
class InterruptedCloseTest extends PostgresRig {
    private final CountDownLatch running = new CountDownLatch(1);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRunningListenerGetsTheDrainTimeout(boolean interruptedBefore) throws Exception {
        CountDownLatch mayFinish = new CountDownLatch(1);
        Waybill waybill = start(applying("l", (event, tx) -> {
            running.countDown();
            Wait.on(mayFinish);
        }));
        publish(waybill, event("e"));
        Wait.on(running);

        FutureTask<Boolean> closing = new FutureTask<>(() -> {
            if (interruptedBefore) {
                Thread.currentThread().interrupt();
            }
            waybill.close();
            return Thread.interrupted();
        });
        Thread closer = new Thread(closing);
        closer.start();
        Wait.until(() -> closing.isDone() || closer.getState().name().endsWith("WAITING"));
        if (!interruptedBefore) {
            closer.interrupt();
            Wait.until(() -> closing.isDone() || !closer.isInterrupted());
        }
        mayFinish.countDown();

        assertThat(closing.get()).as("the interrupt is kept").isTrue();
        assertThat(applied("l")).containsExactly("e");
    }

    @Test
    void aCallThatOutlastsTheDrainSpendsNoAttempt() throws InterruptedException {
        Waybill waybill = start(node().retry(Retry.attempts(1))
                .drainTimeout(Duration.ofMillis(100))
                .listener(ExternalListener.named("mail").on(TYPE, String.class, event -> {
                    running.countDown();
                    try {
                        new CountDownLatch(1).await();
                    } finally {
                        // A client that needs a moment to tidy up.
                        Thread.sleep(50);
                    }
                })));
        publish(waybill, event("e"));
        Wait.on(running);

        Thread.currentThread().interrupt();
        waybill.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(pending()).containsExactly("e due 0");
    }
}
