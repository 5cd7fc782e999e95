package dev.waybill.mysql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Finding events without NOTIFY. The recovery poll is an hour away, so it explains nothing here. */
class MySqlPollingTest extends MySqlRig {
    @Test
    void aLocalCommitStartsDeliveryWhoeverCommits() throws SQLException {
        Waybill waybill = start(seldomPolling(db.pool(10)));
        try (Connection connection = db.begin()) {
            waybill.publish(connection, event("scheduled", "k").scheduledAfter(Duration.ZERO));
            awaitLookAtTickets();
            connection.commit();
        }
        awaitApplied("l", "scheduled");
    }

    @Test
    void anEventInAnOpenTransactionIsFoundWhenThatCommits() throws SQLException {
        Waybill waybill = start(seldomPolling(db.pool(10)));
        try (Connection connection = db.begin()) {
            waybill.publish(connection, event("plain", "k"));
            awaitLookAtTickets();
            connection.commit();
        }
        awaitApplied("l", "plain");
    }

    @Test
    void aLookForEventsIsOneCallThoughATransactionIsWatched() throws IOException, SQLException {
        TcpProxy proxy = proxy();
        proxy.leaveOut(Pattern.compile("waybill_sequence"));
        Waybill waybill = start(seldomPolling(through(proxy)));
        try (Connection connection = db.begin()) {
            waybill.publish(connection, event("plain", "k"));

            // The node's start has calls of its own, so the first stretches may not do.
            Wait.until(() -> {
                long before = proxy.roundTrips();
                awaitLookAtTickets();
                return proxy.roundTrips() == before;
            });
            connection.commit();
        }
        awaitApplied("l", "plain");
    }

    @Test
    void pollingFollowsTheFlowAndThenBacksOffToTheInterval() throws IOException {
        TcpProxy proxy = proxy();
        publish(start(seldomPolling(through(proxy))), event("local", "k"));
        for (int i = 2; i <= 10; i++) {
            db.execute(engine.sql.publishCall(), TYPE, "k", "{}");
            awaitCount("l", i);
        }

        // Ever longer silences, without end: a fixed quick poll would never leave one of 300 ms.
        AtomicLong last = new AtomicLong();
        AtomicLong since = new AtomicLong();
        Wait.until(() -> {
            long roundTrips = proxy.roundTrips();
            if (last.getAndSet(roundTrips) != roundTrips) {
                since.set(System.nanoTime());
            }
            return System.nanoTime() - since.get() > Duration.ofMillis(300).toNanos();
        });
        assertThat(applied("l")).hasSize(10);
    }

    @Test
    void theLowWaterMarkRisesAndWaitsForAnOpenTransaction() throws SQLException {
        Waybill waybill = start(applying("l").grouped());
        AtomicInteger published = new AtomicInteger();
        Runnable more = () -> {
            waybill.inTransaction(tx -> tx.publishAll(Collections.nCopies(250, NewEvent.json(TYPE, "{}"))));
            awaitCount("l", published.addAndGet(250));
        };
        long before;
        try (Connection slow = db.begin()) {
            more.run();
            before = db.number("SELECT max(outbox_seq) FROM waybill_log");
            waybill.publish(slow, event("slow"));
            IntStream.range(0, 6).forEach(round -> more.run());
            assertThat(lowWater()).isLessThanOrEqualTo(before);
            slow.commit();
        }
        published.incrementAndGet();
        IntStream.range(0, 4).forEach(round -> more.run());

        assertThat(lowWater()).isGreaterThan(before + 1500);
        awaitOnceInOrder("l", published.get());
    }

    private WaybillBuilder seldomPolling(DataSource pool) {
        return node(pool).pollInterval(Duration.ofHours(1)).listener(applying("l"));
    }

    /** Until the node has looked more than once, and so has found the transaction open. */
    private void awaitLookAtTickets() {
        long before = calls();
        Wait.until(() -> calls() > before + 4);
    }

    private long calls() {
        return Long.parseLong(
                db.rows("SHOW GLOBAL STATUS LIKE 'Com_call_procedure'").get(0).replaceAll("\\D", ""));
    }

    private long lowWater() {
        return db.number("SELECT low_water FROM waybill_sequencer");
    }
}
