package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Store;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes split and merge. The listeners' sleeps are their slow work. The key "slow" shares its bucket with no other here. */
@Tag("slow")
@Tag("policy")
class SlowKeyTest extends Contract {

    private static final long SLOW_MILLIS = 250;

    private final CountDownLatch goOn = new CountDownLatch(1);

    @ParameterizedTest
    @ValueSource(strings = {"default", "two lanes", "grouped"})
    void otherKeysWaitForOneOfItsTransactions(String kind) {
        Listener listener = slowThenStuck();
        listener = switch (kind) {
            case "two lanes" -> listener.lanes(2);
            case "grouped" -> listener.grouped();
            default -> listener;
        };
        backlog(listener, slowKeyAndThen(8, 60));

        Waybill waybill = start(listener);

        awaitCount("l", 1 + 60);
        assertThat(waybill.operations().status().subscriptions().get(0).lanes())
                .isEqualTo(kind.equals("two lanes") ? 2 : 4);
        goOn.countDown();
        awaitOnceInOrder("l", 8 + 60);
    }

    @Test
    void alsoWhenItTimesOut() {
        AtomicInteger calls = new AtomicInteger();
        Listener listener = applying("l", (event, tx) -> {
                    if ("slow".equals(event.key()) && calls.incrementAndGet() == 1) {
                        goOn.await();
                    }
                })
                .timeout(Duration.ofSeconds(1))
                .retry(new Retry(2, Duration.ofHours(1), Duration.ofHours(1)));
        backlog(listener, slowKeyAndThen(1, 0));

        start(listener);

        Wait.until(() -> db.number("SELECT count(*) FROM waybill_cursor c, waybill_log l"
                        + " WHERE c.first_bucket = l.bucket AND c.last_bucket = l.bucket")
                == 1);
        assertThat(pending()).containsExactly("s0 due 1");
    }

    @Test
    void alsoWhenItTimesOutAgainAndAgain() {
        Listener listener = applying("l", (event, tx) -> {
                    if ("slow".equals(event.key())) {
                        goOn.await();
                    }
                })
                .unordered()
                .timeout(Duration.ofSeconds(1))
                .retry(Retry.attempts(1));
        backlog(listener, slowKeyAndThen(200, 30));

        start(node().drainTimeout(Duration.ZERO).listener(listener));

        awaitCount("l", 30);
    }

    /** Of four workers, two are kept for the idle listeners, and two slow keys have the others. */
    @Test
    void slowKeysDoNotKeepTheOthersFromTheLastWorkers() {
        CountDownLatch stuck = new CountDownLatch(2);
        Listener listener = applying("l", (event, tx) -> {
            if (event.key().startsWith("slow") && event.version() == 1) {
                Thread.sleep(SLOW_MILLIS);
            } else if (event.key().startsWith("slow")) {
                stuck.countDown();
                goOn.await();
            }
        });
        Waybill waybill = start(node().maxConnections(engine == Engine.POSTGRESQL ? 6 : 5)
                .listener(listener)
                .listener("idle", "idle", (event, tx) -> {})
                .listener("unused", "idle", (event, tx) -> {}));
        publish(waybill, event("a1", "slow"), event("b1", "slower"), event("a2", "slow"), event("b2", "slower"));
        Wait.until(() -> stuck.getCount() == 0);

        publish(waybill, events(10, 10).toArray());

        awaitCount("l", 2 + 10);
        goOn.countDown();
    }

    @Test
    void oneLaneKeepsTheOrderOfAllKeys() {
        goOn.countDown();
        Listener listener = slowThenStuck().lanes(1);
        List<NewEvent> events = slowKeyAndThen(3, 3);
        backlog(listener, events);

        start(listener);

        awaitApplied("l", "s0", "s1", "s2", "e0", "e1", "e2");
        assertThat(lanes()).isEqualTo(1);
    }

    @Test
    void noMoreRunAtOnceThanTheLanesThatWereAskedFor() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Listener listener = applying("l", (event, tx) -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    Thread.sleep(event.id().matches("e[0-5]") ? SLOW_MILLIS : 10);
                    running.decrementAndGet();
                })
                .lanes(2);
        backlog(listener, events(90, 6));

        start(listener);
        start(listener);

        awaitOnceInOrder("l", 90);
        assertThat(lanes()).isGreaterThan(4);
        assertThat(most).hasValue(2);
    }

    @Test
    void aListenerThatSetsNothingUsesTheWorkersOfSeveralNodes() {
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        Listener listener = applying("l", (event, tx) -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            Thread.sleep(most.get() > 5 ? 0 : 50);
            running.decrementAndGet();
        });
        backlog(listener, events(400, 200));

        start(listener);
        start(listener);

        awaitOnceInOrder("l", 400);
        assertThat(most).hasValueGreaterThan(5);
    }

    @Test
    void lanesMergeUnderLoadAndKeepEachKeysOrder() {
        AtomicBoolean slow = new AtomicBoolean(true);
        Listener listener = applying("l", (event, tx) -> {
            if (slow.get() && event.id().matches("e[0-3]")) {
                Thread.sleep(SLOW_MILLIS);
            } else if (event.id().endsWith("7") && event.attempt() == 1) {
                throw new IllegalStateException("once");
            }
        });
        backlog(listener, events(4, 4));
        Waybill waybill = start(listener);
        start(listener);
        Wait.until(() -> lanes() > 6);
        slow.set(false);

        AtomicInteger sent = new AtomicInteger(4);
        Wait.until(() -> {
            waybill.inTransaction(tx -> tx.publishAll(IntStream.range(0, 8)
                    .mapToObj(key -> event("e" + sent.getAndIncrement(), "k" + key))
                    .toList()));
            letLanesMerge();
            return lanes() == 4;
        });

        awaitOnceInOrder("l", sent.get());
        assertThat(db.number("SELECT sum(last_bucket - first_bucket + 1) FROM waybill_cursor"))
                .isEqualTo(1024);
    }

    @Test
    void aMergeParksWhatTheLaneBehindOwes() throws SQLException {
        backlog(applying("l").lanes(2), events(20, 5));
        try (Connection connection = db.begin()) {
            Store store = Stores.open(engine, connection);
            Stores.sequence(store, connection);
            LaneRef right = new LaneRef(1, 512, List.of(TYPE), true);
            db.execute("UPDATE waybill_cursor SET position = 20 WHERE subscription_id = 1 AND first_bucket = 512");
            int owed = (int) db.number("SELECT count(*) FROM waybill_log WHERE bucket < 512");
            assertThat(owed).isBetween(4, 16);
            assertThat(store.laneChanges().merge(connection, right, upTo(owed)))
                    .as("a lasting lane")
                    .isFalse();
            db.execute("UPDATE waybill_cursor SET split_off = TRUE WHERE subscription_id = 1 AND first_bucket = 512");
            assertThat(store.laneChanges().merge(connection, right, upTo(owed - 1)))
                    .as("too far apart")
                    .isFalse();

            assertThat(store.laneChanges().merge(connection, right, upTo(owed))).isTrue();

            assertThat(db.rows("SELECT first_bucket, last_bucket, position FROM waybill_cursor"))
                    .containsExactly("0 1023 20");
            start(applying("l").lanes(1));
            awaitOnceInOrder("l", owed);
        }
    }

    @Test
    void anOperatorsLanesLastBesideThoseThatWereSplitOff() {
        goOn.countDown();
        Waybill waybill = start(slowThenStuck());
        publish(waybill, slowKeyAndThen(1, 0).toArray());
        Wait.until(() -> lanes() == 6);

        waybill.operations().addLanes("l", 8);

        Wait.until(() -> {
            letLanesMerge();
            return lanes() == 8;
        });
        assertThat(db.rows("SELECT DISTINCT last_bucket - first_bucket FROM waybill_cursor"))
                .containsExactly("127");
        assertThat(db.number("SELECT slots FROM waybill_subscription")).isEqualTo(8);
    }

    private static Page.Limits upTo(int events) {
        return new Page.Limits(true, events, 1000, 1000, 1000);
    }

    private Listener slowThenStuck() {
        return applying("l", (event, tx) -> {
            if (event.id().equals("s0")) {
                Thread.sleep(SLOW_MILLIS);
            } else if ("slow".equals(event.key())) {
                goOn.await();
            }
        });
    }

    private static List<NewEvent> slowKeyAndThen(int slow, int others) {
        List<NewEvent> events = new ArrayList<>();
        IntStream.range(0, slow).forEach(i -> events.add(event("s" + i, "slow")));
        events.addAll(events(others, 30));
        return events;
    }

    /** As if a minute had passed. */
    private void letLanesMerge() {
        for (String lane : db.rows("SELECT first_bucket FROM waybill_cursor WHERE slow_until IS NOT NULL")) {
            db.execute(
                    "UPDATE waybill_cursor SET slow_until = NULL WHERE subscription_id = 1 AND first_bucket = " + lane);
        }
        engine.sql.askForSurvey(db);
    }

    private long lanes() {
        return db.number("SELECT count(*) FROM waybill_cursor");
    }
}
