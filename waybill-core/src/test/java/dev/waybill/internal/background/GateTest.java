package dev.waybill.internal.background;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Wait;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class GateTest {

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final ScheduledExecutorService timers = Threads.timers("test");
    private final Semaphore answers = new Semaphore(0);
    private final AtomicInteger done = new AtomicInteger();

    @AfterEach
    void stop() {
        answers.release(1000);
        timers.shutdownNow();
        threads.shutdown();
    }

    @Test
    void manyTasksShareFewThreads() {
        Gate gate = new Gate(2, Duration.ofHours(1), 100, threads, timers);
        for (int i = 0; i < 200; i++) {
            gate.execute(this::hang);
        }
        answers.release(200);

        Wait.until(() -> done.get() == 200);
        assertThat(((ThreadPoolExecutor) threads).getLargestPoolSize()).isEqualTo(2);
    }

    @Test
    void tasksThatHangHoldUpNoOtherUntilTheyHaveAllTheThreads() {
        Gate gate = new Gate(2, Duration.ofMillis(10), 6, threads, timers);
        for (int i = 0; i < 5; i++) {
            gate.execute(this::hang);
        }
        gate.execute(done::incrementAndGet);
        Wait.until(() -> done.get() == 1);

        for (int i = 0; i < 5; i++) {
            gate.execute(this::hang);
        }
        Wait.until(() -> answers.getQueueLength() == 6);
        answers.release(10);
        Wait.until(() -> done.get() == 11);
    }

    private void hang() {
        answers.acquireUninterruptibly();
        done.incrementAndGet();
    }
}
