package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Several nodes, and nodes that come and go. */
@Tag("slow")
class NodesTest extends Contract {

    @Test
    void aPublishOnlyNodeWakesTheNodeThatDelivers() throws SQLException {
        start(applying("l"));
        Waybill publisher = start(node().listener(applying("l", (event, tx) -> apply("wrong", event, tx)))
                .publishOnly());

        publish(publisher, event("managed", "k"));
        awaitApplied("l", "managed");
        try (Connection connection = db.begin()) {
            publisher.publish(connection, event("plain", "k"));
            connection.commit();
        }
        awaitApplied("l", "managed", "plain");
        assertThat(applied("wrong")).isEmpty();
    }

    @Test
    void aProcessThatPublishesAndStopsAtOnceStillWakesTheOthers() {
        start(applying("l"));
        for (int i = 1; i <= 10; i++) {
            try (Waybill brief = node(db.pool(2)).publishOnly().start()) {
                publish(brief, event("e" + i));
            }
            awaitCount("l", i);
        }
        assertThat(applied("l")).hasSize(10);
    }

    @Test
    void thePollFindsWhatNoWakeUpAnnounced() {
        start(node().listener(applying("l")).pollInterval(Duration.ofMillis(200)));
        for (int i = 1; i <= 3; i++) {
            db.execute(engine.sql.publishCall(), TYPE, "k", "{}");
            awaitCount("l", i);
        }
        assertThat(db.rows("SELECT version FROM effect ORDER BY n")).containsExactly("1", "2", "3");
    }

    @Test
    void nodesShareTheLanes() {
        Set<Integer> working = ConcurrentHashMap.newKeySet();
        CountDownLatch allAtOnce = new CountDownLatch(3);
        backlog(applying("l").lanes(16), events(1500, 100));
        for (int node = 0; node < 3; node++) {
            int number = node;
            start(applying("l", (event, tx) -> {
                if (working.add(number)) {
                    allAtOnce.countDown();
                }
                Wait.on(allAtOnce);
            }));
        }

        awaitOnceInOrder("l", 1500);
        assertThat(working).hasSize(3);
    }

    @Test
    void aStopWaitsForTheRunningListenerAndStartsNoOther() throws Exception {
        CountDownLatch running = new CountDownLatch(1);
        CountDownLatch finish = new CountDownLatch(1);
        Waybill waybill = start(node().drainTimeout(Wait.DEADLINE).listener(applying("l", (event, tx) -> {
            running.countDown();
            Wait.on(finish);
            tx.publish(NewEvent.json("test.follow.up", "{}"));
        })));
        waybill.inTransaction(tx -> tx.publishAll(events(3, 1)));
        Wait.on(running);

        Thread closing = beginClosing(waybill);
        finish.countDown();
        closing.join();

        assertThat(applied("l")).containsExactly("e0");
        assertThat(pending()).isEmpty();
    }

    @Test
    void pastTheDrainTimeoutWorkGoesToAnotherNodeAtNoAttempt() throws Exception {
        Listener stuck = applying("l", (event, tx) -> Jdbc.execute(tx.connection(), engine.sql.sleepForAnHour()));
        HikariDataSource pool = db.pool(10);
        Waybill leaving =
                start(node(pool).drainTimeout(Duration.ofMillis(50)).listener(stuck.timeout(Duration.ofHours(1))));
        publish(leaving, event("e", "k"));
        // A server ignores a cancel that comes before the statement has begun.
        Wait.until(() -> db.number(engine.sql.countSleepers()) == 1);

        leaving.close();

        assertThat(pending()).containsExactly("e due 0");
        assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        start(applying("l").retry(Retry.attempts(1)));
        awaitApplied("l", "e");
    }

    @Test
    void aHundredStartsAndStopsDuringWorkLeakNothingAndSpendNoAttempt() throws Exception {
        HikariDataSource pool = db.pool(10);
        Listener listener = applying("l").retry(Retry.attempts(1));
        backlog(listener, List.of());
        for (int round = 0; round < 100; round++) {
            try (Waybill waybill = node(pool).listener(listener).start()) {
                List<NewEvent> events = events(10, 10).stream()
                        .map(e -> NewEvent.json(TYPE, "{}").withKey(e.key()))
                        .toList();
                waybill.inTransaction(tx -> tx.publishAll(events));
                if (round % 2 == 0) {
                    awaitCount("l", round * 10 + 1);
                }
            }
            assertThat(pool.getHikariPoolMXBean().getActiveConnections()).isZero();
        }
        Wait.untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(name -> name.startsWith("waybill-")));

        start(listener);
        awaitOnceInOrder("l", 1000);
    }

    @Test
    void aStopDoesNotHangWhileTheNetworkIsSilent() throws Exception {
        var proxy = proxy();
        Waybill waybill = start(node(through(proxy)).listener(applying("l")).pollInterval(Duration.ofMillis(10)));
        proxy.silence();

        Future<?> closed = inBackground(() -> {
            waybill.close();
            return true;
        });

        Wait.until(closed::isDone);
        assertThat(waybill.health().problems()).containsExactly("This node is closed.");
        proxy.close();
    }
}
