package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Events that share a transaction. */
class GroupTest extends Contract {

    private static final Duration LONGEST = Duration.ofMillis(500);

    private final Map<String, Integer> eventsPerTransaction = new ConcurrentHashMap<>();

    @Test
    void byDefaultEachEventHasItsOwnTransaction() {
        run(countingTransactions(), events(100, 10));

        awaitOnceInOrder("l", 100);
        assertThat(eventsPerTransaction).hasSize(100);
    }

    @Test
    void groupsGrowToTheirBoundAndNoFurther() {
        run(countingTransactions().grouped(16, LONGEST), events(500, 10));

        awaitOnceInOrder("l", 500);
        assertThat(eventsPerTransaction.values().stream().max(Integer::compare)).contains(16);
    }

    @Test
    void aGroupThatRunsOutOfTimeLeavesTheRestForTheNext() {
        Listener listener = applying("l", (event, tx) -> {
            eventsPerTransaction.merge(engine.sql.transactionId(tx.connection()), 1, Integer::sum);
            if (event.version() % 5 == 0) {
                // This event alone takes longer than the group may.
                long until = System.nanoTime() + Duration.ofMillis(25).toNanos();
                while (System.nanoTime() < until) {
                    LockSupport.parkNanos(1_000_000);
                }
            }
        });
        run(listener.grouped(500, Duration.ofMillis(20)), events(100, 1));

        awaitOnceInOrder("l", 100);
        assertThat(eventsPerTransaction.values()).allMatch(size -> size <= 5);
    }

    @Test
    void onlyTheGuiltyEventOfAGroupIsCharged() {
        run(
                applying("l", (event, tx) -> {
                            if (event.id().equals("e200")) {
                                throw new IllegalStateException("guilty");
                            }
                        })
                        .grouped(100, LONGEST),
                events(300, 50));

        assertOnlyE200Failed();
    }

    @Test
    void onlyTheGuiltyEventOfABatchIsCharged() {
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        run(
                Listener.named("l").onBatch(TYPE, byte[].class, (events, tx) -> {
                    sizes.add(events.size());
                    for (Event<byte[]> event : events) {
                        apply("l", event, tx);
                    }
                    if (events.stream().anyMatch(event -> event.id().equals("e200"))) {
                        throw new IllegalStateException("guilty");
                    }
                }),
                events(300, 50));

        assertOnlyE200Failed();
        assertThat(sizes).anyMatch(size -> size >= 32).doesNotContain(0);
    }

    @Test
    void aBatchTakesOnlyItsOwnTypeAndKeepsOrderWithTheOthers() {
        List<NewEvent> events = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            events.add(NewEvent.json(i % 10 == 9 ? "test.single" : TYPE, "{}").withKey("k"));
        }
        run(
                Listener.named("l")
                        .on("test.single", byte[].class, (event, tx) -> apply("l", event, tx))
                        .onBatch(TYPE, byte[].class, (batch, tx) -> {
                            for (Event<byte[]> event : batch) {
                                assertThat(event.type()).isEqualTo(TYPE);
                                apply("l", event, tx);
                            }
                        }),
                events);

        awaitOnceInOrder("l", 200);
    }

    @Test
    void twoCopiesOfAnEventInOneGroupHaveOneEffect() {
        Listener listener = applying("l").grouped(100, LONGEST).lanes(1);
        try (Waybill publisher = node().listener(listener).publishOnly().start()) {
            publisher.inTransaction(tx -> {
                tx.publishAll(events(40, 1));
                // Only ids that a publisher chose are remembered, so this copy reaches the log.
                tx.publish(event(tx.publish(NewEvent.json(TYPE, "{}").withKey("k0")), "k0"));
            });
        }
        start(listener);

        awaitOnceInOrder("l", 41);
        assertThat(db.number("SELECT count(*) FROM waybill_log")).isEqualTo(42);
    }

    @Test
    void aGroupThatMeetsTheApplicationsLocksSpendsNoAttemptAndOnPostgresGivesWay() throws Exception {
        db.execute("CREATE TABLE account (id varchar(10) PRIMARY KEY, balance integer)");
        db.execute("INSERT INTO account VALUES ('e40', 0), ('e41', 0)");
        CountDownLatch groupHoldsFirst = new CountDownLatch(1);
        CountDownLatch applicationWaits = new CountDownLatch(1);
        Listener listener = applying("l", (event, tx) -> {
            credit(tx.connection(), event.id());
            if (event.id().equals("e40") && groupHoldsFirst.getCount() > 0) {
                groupHoldsFirst.countDown();
                Wait.on(applicationWaits);
            }
        });

        try (Connection application = db.begin()) {
            credit(application, "e41");
            run(listener.grouped(100, LONGEST).retry(Retry.attempts(1)), events(60, 1));
            Wait.on(groupHoldsFirst);
            var second = inBackground(() -> credit(application, "e40"));
            awaitLockWait();
            applicationWaits.countDown();
            try {
                second.get();
            } catch (ExecutionException victim) {
                // InnoDB undoes whichever has written less.
                assertThat(engine).isNotEqualTo(Engine.POSTGRESQL);
                assertThat(victim).hasMessageContaining("Deadlock");
                application.rollback();
                awaitCount("l", 60);
                credit(application, "e41");
                credit(application, "e40");
            }
            application.commit();
        }

        awaitOnceInOrder("l", 60);
        assertThat(db.rows("SELECT balance FROM account")).containsExactly("2", "2");
    }

    private static boolean credit(Connection connection, String account) throws Exception {
        Jdbc.execute(connection, "UPDATE account SET balance = balance + 1 WHERE id = ?", account);
        return true;
    }

    private void assertOnlyE200Failed() {
        awaitPending("e200 failed 3", "e250 waiting 0");
        awaitOnceInOrder("l", 298);
        assertThat(db.rows("SELECT DISTINCT attempt FROM effect")).containsExactly("1");
    }

    private Listener countingTransactions() {
        return applying(
                "l",
                (event, tx) -> eventsPerTransaction.merge(engine.sql.transactionId(tx.connection()), 1, Integer::sum));
    }

    private void run(Listener listener, List<NewEvent> events) {
        backlog(listener.lanes(1), events);
        start(listener);
    }
}
