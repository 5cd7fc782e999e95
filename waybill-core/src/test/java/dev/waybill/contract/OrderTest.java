package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.FailedEvent;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class OrderTest extends Contract {

    private final AtomicBoolean broken = new AtomicBoolean(true);

    @Test
    void aTransactionThatStaysOpenDelaysNoOtherKeyAndIsNotMissed() throws SQLException {
        Waybill waybill = start(applying("l").grouped());
        try (Connection slow = db.begin()) {
            waybill.publish(slow, event("slow", "slow-key"));
            // Enough passes for the sequencer's low-water mark to overtake the open event, if it could.
            for (int round = 1; round <= 5; round++) {
                List<NewEvent> others = events(300, 10).stream()
                        .map(e -> NewEvent.json(TYPE, "{}").withKey(e.key()))
                        .toList();
                waybill.inTransaction(tx -> tx.publishAll(others));
                awaitCount("l", round * 300);
            }
            slow.commit();
        }
        awaitCount("l", 1501);
        assertThat(applied("l")).endsWith("slow");
    }

    @Test
    void oneKeyFromEightThreadsIsNumberedInCommitOrder() throws Exception {
        db.execute("CREATE TABLE committed (event_id varchar(40), place bigint)");
        Waybill first = start(applying("l"));
        Waybill second = start(applying("l"));

        inParallel(8, thread -> {
            Random random = new Random(thread);
            try (Connection connection = db.begin()) {
                for (int i = 0; i < 60; i++) {
                    String id = (thread % 2 == 0 ? first : second).publish(connection, event(thread + "-" + i, "hot"));
                    // Right only if no other publisher of the key can commit between this count and this commit.
                    Jdbc.execute(connection, "INSERT INTO committed SELECT ?, count(*) + 1 FROM committed", id);
                    if (random.nextInt(4) == 0) {
                        connection.rollback();
                    } else {
                        connection.commit();
                    }
                }
            }
            return thread;
        });

        List<String> committed = db.rows("SELECT event_id, place FROM committed ORDER BY place");
        awaitOnceInOrder("l", committed.size());
        assertThat(db.rows("SELECT event_id, version FROM effect ORDER BY n")).isEqualTo(committed);
    }

    @Test
    void aNewKeyCanBeFirstPublishedByTwoTransactionsAtOnce() throws Exception {
        Waybill waybill = start(applying("l"));
        try (Connection first = db.begin()) {
            waybill.publish(first, event("a", "new"));
            Future<String> second = inBackground(() -> waybill.fromTransaction(tx -> tx.publish(event("b", "new"))));
            awaitLockWait();
            first.commit();
            second.get();
        }
        awaitApplied("l", "a", "b");
    }

    @Test
    void aFailedEventHoldsBackItsOwnKeyForItsOwnListenerOnly() {
        Waybill waybill = start(failingWhile(broken, "l").lanes(1), applying("other"));
        publish(waybill, event("bad", "k"), event("behind", "k"), event("free", "j"), event("keyless"));

        awaitPending("bad failed 1", "behind waiting 0");
        awaitApplied("l", "free", "keyless");
        awaitOnceInOrder("other", 4);

        broken.set(false);
        assertThat(waybill.operations().retry(awaitFailed(waybill, "l"))).isTrue();
        awaitApplied("l", "free", "keyless", "bad", "behind");
        awaitPending();
    }

    @Test
    void aSkipIsRecordedAndLetsTheKeyGoOn() {
        Waybill waybill = start(failingWhile(broken, "l"));
        publish(waybill, event("bad", "k"), event("second", "k"), event("third", "k"));
        awaitPending("bad failed 1", "second waiting 0", "third waiting 0");
        FailedEvent failed = awaitFailed(waybill, "l");

        assertThat(waybill.operations().skip(failed, "booked by hand")).isTrue();

        awaitApplied("l", "second", "third");
        assertThat(waybill.operations().skip(failed, "again")).isFalse();
        assertThat(waybill.operations().retry(failed)).isFalse();
        assertThat(db.rows("""
                SELECT d.event_id, d.outcome, a.reason FROM waybill_dropped d JOIN waybill_action a ON a.id = d.action_id""")).containsExactly("bad skipped booked by hand");
    }

    @Test
    void aLongQueueWaitsBehindAFailedEventAndThenFollowsInOrder() {
        int queue = bulk(100_000);
        List<NewEvent> events = new ArrayList<>(List.of(event("bad", "hot")));
        for (int i = 0; i < queue; i++) {
            events.add(NewEvent.json(TYPE, "{}").withKey("hot"));
            if (i % 100 == 0) {
                events.add(event("other" + i, "k" + i));
            }
        }
        Listener listener = Listener.named("l").lanes(1).onBatch(TYPE, byte[].class, (batch, tx) -> {
            if (broken.get() && batch.get(0).id().equals("bad")) {
                throw new PermanentFailure("broken");
            }
            applyAll("l", batch, tx);
        });
        backlog(listener, events);
        Waybill waybill = start(listener);

        awaitCount("l", queue / 100);
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_pending") == queue + 1);
        assertThat(db.number("SELECT count(*) FROM effect WHERE event_key = 'hot'"))
                .isZero();

        broken.set(false);
        waybill.operations().retry(awaitFailed(waybill, "l"));
        awaitOnceInOrder("l", queue + queue / 100 + 1);
    }

    @Test
    void twoNodesReleasingAndParkingOneKeyLoseNothingAndKeepOrder() throws Exception {
        Retry instant = new Retry(100, Duration.ofMillis(1), Duration.ofMillis(1));
        Listener listener = applying("l", (event, tx) -> {
                    if (event.attempt() == 1 && event.version() % 3 == 0) {
                        throw new IllegalStateException("not yet");
                    }
                })
                .retry(instant)
                .lanes(1);
        List<Waybill> nodes = List.of(start(listener), start(listener));

        inParallel(2, thread -> {
            for (int i = 0; i < 300; i++) {
                publish(nodes.get(thread), event(thread + "-" + i, "k" + i % 3));
            }
            return thread;
        });

        awaitOnceInOrder("l", 600);
        assertThat(pending()).isEmpty();
    }

    @Test
    void anUnorderedListenerLetsAKeyPassItsFailedEvent() {
        Waybill waybill = start(failingWhile(broken, "l").unordered());
        publish(waybill, event("bad", "k"), event("later", "k"));

        awaitApplied("l", "later");
        awaitPending("bad failed 1");
    }

    @Test
    void theSweepFindsRowsBelowTheLowWaterMark() {
        backlog(applying("l"), events(3, 1));
        // As if the outbox's sequence had started again, after logical replication to a new server.
        db.execute("UPDATE waybill_sequencer SET low_water = 1000000, next_low_water = 1000200");

        Waybill waybill = start(applying("l"));
        awaitApplied("l", "e0", "e1", "e2");

        publish(waybill, event("later", "k0"));
        awaitOnceInOrder("l", 4);
    }

    @Test
    void aQueueThatFormedWhileOrderedIsStillWorkedOffWhenUnordered() {
        try (Waybill ordered = node().listener(failingWhile(broken, "l")).start()) {
            publish(ordered, event("bad", "k"), event("behind", "k"));
            awaitPending("bad failed 1", "behind waiting 0");
        }
        Waybill unordered = start(applying("l").unordered());
        publish(unordered, event("new", "k"));
        awaitApplied("l", "new");

        unordered.operations().retry(awaitFailed(unordered, "l"));
        awaitApplied("l", "new", "bad", "behind");
    }
}
