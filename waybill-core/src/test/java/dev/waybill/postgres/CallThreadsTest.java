package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;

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
    void theyAreVirtualWhereTheyCanBeAndHaveTheStartersClassLoader() throws Exception {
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
        assertThat(isVirtual(caller.get())).isEqualTo(Runtime.version().feature() >= 21);
    }

    @Test
    void aPropertyMakesThemPlatformThreads() throws Exception {
        System.setProperty("waybill.virtualThreads", "false");
        try {
            publish(start(hanging().timeout(Duration.ofSeconds(1))), event("a"));
        } finally {
            System.clearProperty("waybill.virtualThreads");
        }

        assertThat(isVirtual(caller.get())).isFalse();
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
