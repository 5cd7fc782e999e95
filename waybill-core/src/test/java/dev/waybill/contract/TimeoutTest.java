package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Listeners that overrun, and that return as soon as they are interrupted. */
class TimeoutTest extends Contract {

    private final CountDownLatch never = new CountDownLatch(1);

    /** Its session still has the limits of the listener's transaction, and whatever the listener has set. */
    @Test
    void theirConnectionIsNeverUsedAgain() {
        Set<Integer> ports = ConcurrentHashMap.newKeySet();
        Listener listener = applying("l", (event, tx) -> {
                    ports.add(engine.sql.clientPort(tx.connection()));
                    never.await();
                })
                .timeout(Duration.ofMillis(200))
                .retry(new Retry(6, Duration.ofMillis(1), Duration.ofMillis(1)));
        backlog(listener, events(1, 1));

        start(node(db.pool(1)).listener(listener));

        awaitPending("e0 failed 6");
        assertThat(ports).hasSize(6);
    }

    @Test
    void theAttemptCountsAlthoughARetryFellDueMeanwhile() {
        AtomicInteger hung = new AtomicInteger();
        Waybill waybill = start(applying("l", (event, tx) -> {
                    if (event.id().equals("retried") && event.attempt() == 1) {
                        throw new IllegalStateException("once");
                    }
                    if (event.id().equals("hangs")) {
                        hung.incrementAndGet();
                        db.execute("UPDATE waybill_pending SET due_at = " + engine.sql.now());
                        never.await();
                    }
                })
                .lanes(1)
                .timeout(Duration.ofSeconds(1))
                .retry(new Retry(2, Duration.ofHours(1), Duration.ofHours(1))));
        publish(waybill, event("retried"));
        awaitPending("retried due 1");

        publish(waybill, event("hangs"));

        awaitPending("hangs due 1");
        assertThat(hung).hasValue(1);
    }
}
