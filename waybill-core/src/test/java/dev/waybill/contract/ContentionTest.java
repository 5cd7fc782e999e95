package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Waybill's own work, and other publishers, never make a business transaction fail. */
@Tag("slow")
class ContentionTest extends Contract {
    private static final int THREADS = 16;
    private static final int ROUNDS = 150;

    @Test
    void sixteenPublishersOnOverlappingKeysAreNeverDeadlockVictims() throws Exception {
        Listener listener = applying("l", (event, tx) -> {
            if (event.version() % 25 == 0 && event.attempt() == 1) {
                throw new IllegalStateException("once, so that the pending table is in use");
            }
        });
        List<Waybill> nodes = List.of(startPruning(listener), startPruning(listener));
        nodes.get(0).inTransaction(tx -> {
            for (int key = 0; key < 8; key++) {
                tx.publish(event("first" + key, "old" + key));
            }
        });
        AtomicInteger sequence = new AtomicInteger();
        AtomicBoolean publishing = new AtomicBoolean(true);
        Future<Long> pruned = inBackground(() -> {
            long rows = 0;
            for (int round = 0; publishing.get(); round++) {
                rows += nodes.get(round % 2).operations().prune();
            }
            return rows;
        });

        // A deadlock or a lock timeout would be thrown from here.
        List<Integer> committed = inParallel(THREADS, thread -> {
            Random random = new Random(thread);
            int commits = 0;
            try (Connection connection = db.begin()) {
                for (int round = 0; round < ROUNDS; round++) {
                    // Each new key is asked for by several threads at about the same time. Its inserter commits,
                    // since a rollback would make InnoDB deadlock those who wait for it.
                    boolean rollsBack = random.nextInt(4) == 0;
                    String key = rollsBack || random.nextBoolean()
                            ? "old" + random.nextInt(8)
                            : "new" + sequence.incrementAndGet() / 5;
                    if (round % 5 == 0) {
                        Jdbc.execute(connection, engine.sql.publishCall(), TYPE, key, "{}");
                    } else {
                        nodes.get(thread % 2).publish(connection, event(thread + "-" + round, key));
                    }
                    if (rollsBack) {
                        connection.rollback();
                    } else {
                        connection.commit();
                        commits++;
                    }
                }
            }
            return commits;
        });
        publishing.set(false);

        awaitOnceInOrder("l", 8 + committed.stream().mapToInt(Integer::intValue).sum());
        assertThat(pruned.get()).isPositive();
    }

    /** InnoDB lets one of them through, and may pick the others as deadlock victims. */
    @Test
    void thoseWhoWaitForANewKeyWhoseFirstPublisherRollsBackCommitOrAreRolledBackWhole() throws Exception {
        Waybill waybill = start(applying("l"));
        Map<Future<?>, List<NewEvent>> waiting = new HashMap<>();
        try (Connection first = db.begin()) {
            waybill.publish(first, event("undone", "new"));
            for (int i = 0; i < 4; i++) {
                List<NewEvent> events =
                        Collections.nCopies(1 + i % 2, NewEvent.json(TYPE, "{}").withKey("new"));
                waiting.put(inBackground(() -> waybill.fromTransaction(tx -> tx.publishAll(events))), events);
            }
            Wait.until(() -> engine.sql.lockWaits(db) == 4);
            first.rollback();
        }
        List<List<NewEvent>> victims = new ArrayList<>();
        for (Map.Entry<Future<?>, List<NewEvent>> publisher : waiting.entrySet()) {
            try {
                publisher.getKey().get();
            } catch (ExecutionException e) {
                assertThat(e.getCause())
                        .isExactlyInstanceOf(WaybillException.class)
                        .hasMessageContaining("Deadlock");
                victims.add(publisher.getValue());
            }
        }
        assertThat(victims).hasSizeLessThanOrEqualTo(engine == Engine.POSTGRESQL ? 0 : 3);
        victims.forEach(events -> waybill.inTransaction(tx -> tx.publishAll(events)));

        awaitOnceInOrder("l", 6);
    }

    @Test
    void anOpenTransactionThatHasUsedEveryCallDelaysNoOther() throws SQLException {
        Waybill waybill = start(applying("l"));
        try (Connection open = db.begin()) {
            useEveryCall(waybill, open, "open");
            for (String name : List.of("a", "open2", "z")) {
                waybill.inTransaction(tx -> useEveryCall(waybill, tx.connection(), name));
            }
            awaitCount("l", 9);
            open.commit();
        }

        awaitOnceInOrder("l", 12);
    }

    private static void useEveryCall(Waybill waybill, Connection connection, String name) {
        waybill.cancel(connection, name + "-later");
        waybill.publish(connection, event(name + "-later").scheduledAfter(Duration.ofDays(1)));
        waybill.publish(connection, event(name, name));
        waybill.publishAll(
                connection, List.of(event(name, name), event(name + "-2", name), event(name + "-3", name + "-3")));
        waybill.guards().claim(connection, "c", "s", name);
        waybill.guards().acceptIfNewer(connection, "c", name, 1);
    }

    private Waybill startPruning(Listener listener) {
        return start(node().logRetention(Duration.ZERO)
                .claimRetention(Duration.ofSeconds(1))
                .pollInterval(Duration.ofMillis(50))
                .listener(listener));
    }
}
