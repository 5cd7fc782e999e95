package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.ExternalListener;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** The threads of external listeners, which are virtual or not by the JDK that runs this. */
class CallThreadsTest extends PostgresRig {

    private final CompletableFuture<Thread> caller = new CompletableFuture<>();
    private final CountDownLatch interrupted = new CountDownLatch(1);

    @Test
    void theyAreVirtualWhereThatIsSafeAndHaveTheStartersClassLoader() throws Exception {
        CompletableFuture<ClassLoader> seen = new CompletableFuture<>();
        ClassLoader own = Thread.currentThread().getContextClassLoader();
        ClassLoader application = closeLater(new URLClassLoader(new URL[0], own));
        Thread.currentThread().setContextClassLoader(application);
        try {
            ExternalListener listener = ExternalListener.named("x").on(TYPE, byte[].class, event -> {
                caller.complete(Thread.currentThread());
                seen.complete(Thread.currentThread().getContextClassLoader());
            });
            publish(start(listener), event("a"));
        } finally {
            Thread.currentThread().setContextClassLoader(own);
        }

        assertThat(seen).succeedsWithin(Wait.DEADLINE).isSameAs(application);
        assertThat(caller.get().getName()).startsWith("waybill-call-");
        assertThat(isVirtual(caller.get())).isEqualTo(Runtime.version().feature() >= 24);
    }

    @Test
    void aPropertyOverridesThat() throws Exception {
        int jdk = Runtime.version().feature();
        try {
            System.setProperty("waybill.virtualThreads", "yes");
            assertThatThrownBy(() -> start(hanging())).hasMessageContaining("waybill.virtualThreads is \"yes\"");
            System.setProperty("waybill.virtualThreads", String.valueOf(jdk < 24));
            publish(start(node().drainTimeout(Duration.ZERO).listener(hanging())), event("a"));
        } finally {
            System.clearProperty("waybill.virtualThreads");
        }

        assertThat(isVirtual(caller.get())).isEqualTo(jdk >= 21 && jdk < 24);
    }

    @Test
    void callsThatWaitInsideAMonitorKeepNoOtherFromStarting() throws InterruptedException {
        int calls = Runtime.getRuntime().availableProcessors() + 1;
        CountDownLatch waiting = new CountDownLatch(calls);
        Waybill waybill = start(node().drainTimeout(Duration.ZERO)
                .listener(ExternalListener.named("x").concurrency(calls).on(TYPE, byte[].class, event -> {
                    synchronized (event) {
                        waiting.countDown();
                        waitForTheBank();
                    }
                })));

        waybill.inTransaction(tx -> tx.publishAll(events(calls, calls)));

        assertThat(waiting.await(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS)).isTrue();
        assertThat(interrupted.getCount()).as("calls that timed out first").isOne();
    }

    @Test
    void aTimeoutSaysWhereTheCallWasAndInterruptsIt() throws InterruptedException {
        Waybill waybill = start(hanging().timeout(Duration.ofSeconds(1)).retry(Retry.attempts(1)));
        publish(waybill, event("a"));

        assertThat(awaitFailed(waybill, "x").error())
                .contains("within its timeout of 1 s", "CallThreadsTest.waitForTheBank");
        assertThat(interrupted.await(Wait.DEADLINE.toSeconds(), TimeUnit.SECONDS))
                .isTrue();
    }

    @Test
    void closingInterruptsACallAndLeavesItsEventDue() throws Exception {
        Waybill waybill = start(node().drainTimeout(Duration.ZERO).listener(hanging()));
        publish(waybill, event("a"));
        Thread thread = caller.get();

        waybill.close();

        Wait.until(() -> !thread.isAlive());
        assertThat(interrupted.getCount()).isZero();
        assertThat(pending()).containsExactly("a due 0");
    }

    private ExternalListener hanging() {
        return ExternalListener.named("x").on(TYPE, byte[].class, event -> waitForTheBank());
    }

    private void waitForTheBank() {
        caller.complete(Thread.currentThread());
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            interrupted.countDown();
        }
    }

    private static boolean isVirtual(Thread thread) throws ReflectiveOperationException {
        return Runtime.version().feature() >= 21
                && (boolean) Thread.class.getMethod("isVirtual").invoke(thread);
    }
}
