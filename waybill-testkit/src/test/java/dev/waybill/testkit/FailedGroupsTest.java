package dev.waybill.testkit;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Event;
import dev.waybill.Listener;
import dev.waybill.Waybill;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

/** Batches that fail although each of their events succeeds alone. */
class FailedGroupsTest extends Rig {

    @Override
    Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Test
    void theDeliveryFailsOnceWithTheBatchsError() {
        startWithOneEventPerKey();
        publish(new Placed("A", 1), new Placed("A", 2));

        assertThatThrownBy(kit::deliver)
                .isInstanceOf(AssertionError.class)
                .hasMessageContainingAll("2 events failed in totals", "Duplicate key A", "allowFailures()");

        kit.deliver();
        assertThat(effects()).containsExactly("A", "A");
    }

    @Test
    void itIsLoggedButNotEveryTime() {
        startWithOneEventPerKey();
        try (LogCapture log = new LogCapture()) {
            for (int i = 0; i < 2; i++) {
                publish(new Placed("A", 1), new Placed("A", 2));
                kit.allowFailures().deliver();
            }

            assertThat(log.text())
                    .containsOnlyOnce("totals: a group of 2 events failed")
                    .contains("Duplicate key A");
        }
    }

    /** On a real node, since the kit applies no timeouts. */
    @Test
    void aTimeoutIsLoggedToo() {
        Listener hanging = Listener.named("slow")
                .timeout(Duration.ofMillis(500))
                .onBatch(Placed.class, (events, tx) -> {
                    if (events.size() > 1) {
                        new CountDownLatch(1).await();
                    }
                });
        try (TestDatabase own = PostgresServer.shared().newDatabase();
                LogCapture log = new LogCapture();
                Waybill node = Waybill.builder(own.pool(4)).listener(hanging).start()) {
            node.inTransaction(tx -> tx.publishAll(Collections.nCopies(3, new Placed("A", 1))));

            Wait.untilAsserted(
                    () -> assertThat(log.text()).contains("slow: a group of 2 events failed", "its timeout"));
        }
    }

    @Test
    void aConflictDoesNotCount() {
        start(builder().batchListener("totals", Placed.class, (events, tx) -> {
            if (events.size() > 1) {
                throw new SQLException("Deadlock.", "40P01");
            }
            apply(tx, events.get(0).key());
        }));
        publish(new Placed("A", 1), new Placed("B", 1));

        kit.deliver();

        assertThat(effects()).containsExactly("A", "B");
    }

    private void startWithOneEventPerKey() {
        start(builder().batchListener("totals", Placed.class, (events, tx) -> {
            for (String key :
                    events.stream().collect(toMap(Event::key, Event::id)).keySet()) {
                apply(tx, key);
            }
        }));
    }
}
