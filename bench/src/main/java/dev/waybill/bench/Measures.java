package dev.waybill.bench;

import dev.waybill.ExternalListener;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.cli.CommandFailure;
import java.sql.Connection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** What is measured. A floor is the same database work with no outbox. */
final class Measures {

    static final int KEYS = 1000;
    private static final int FLOOR_GROUP = 200;

    /** One run on fresh tables. It gives figures by the unit or percentile that they are in. */
    interface Measure {
        Map<String, Double> run(Arena arena, int events) throws Exception;
    }

    private interface Business {
        void run(Connection connection, int number) throws Exception;
    }

    private Measures() {}

    static Map<String, Measure> all() {
        Map<String, Measure> all = new LinkedHashMap<>();
        all.put("publish floor", (arena, events) -> floor(arena, events, false));
        all.put("publish", Measures::publish);
        all.put("sustained floor", (arena, events) -> floor(arena, events, true));
        all.put("sustained default", (arena, events) -> sustained(arena, events, Mode.DEFAULT, KEYS));
        all.put("sustained grouped", (arena, events) -> sustained(arena, events, Mode.GROUPED, KEYS));
        all.put("hot key grouped", (arena, events) -> sustained(arena, events / 2, Mode.GROUPED, 1));
        all.put("drain floor", (arena, events) -> drainFloor(arena, 5 * events));
        for (Mode mode : Mode.values()) {
            all.put(
                    "drain " + mode.name().toLowerCase(Locale.ROOT),
                    (arena, events) -> drain(arena, mode == Mode.DEFAULT ? events : 5 * events, mode));
        }
        all.put("latency", (arena, events) -> latency(arena, events / 10));
        all.put("snapshot", (arena, events) -> underSnapshot(arena, 3 * events));
        all.put("external", Measures::external);
        return all;
    }

    /** Those that take minutes, and run only when they are named. */
    static Map<String, Measure> slow() {
        return Map.of("pruning", SteadyState::measure, "operations", LargeLog::measure);
    }

    private static Map<String, Double> floor(Arena arena, int events, boolean withJournal) throws Exception {
        transactions(arena, events, (connection, number) -> {
            Payment payment = Payment.number(number, KEYS);
            payment.record(connection);
            if (withJournal) {
                payment.post(connection);
            }
        });
        return perSecond(arena.rate(events, "payment", "payment"));
    }

    private static Map<String, Double> publish(Arena arena, int events) throws Exception {
        try (Waybill waybill = arena.waybill().publishOnly().start()) {
            Load.flatOut(events, paying(waybill, KEYS));
        }
        return perSecond(arena.rate(events, "payment", "payment"));
    }

    private static Map<String, Double> sustained(Arena arena, int events, Mode mode, int keys) throws Exception {
        CountDownLatch seen = new CountDownLatch(events);
        try (Waybill waybill = arena.waybill().listener(mode.listener(seen)).start()) {
            Load.flatOut(events, paying(waybill, keys));
            arena.awaitJournal(seen, events);
        }
        return perSecond(arena.rate(events, "payment", "journal"));
    }

    private static Map<String, Double> drainFloor(Arena arena, int events) throws Exception {
        transactions(arena, events / FLOOR_GROUP, (connection, group) -> {
            for (Payment payment : payments(group * FLOOR_GROUP, (group + 1) * FLOOR_GROUP)) {
                payment.post(connection);
            }
        });
        return perSecond(arena.rate(events / FLOOR_GROUP * FLOOR_GROUP, "journal", "journal"));
    }

    /** The backlog is in the outbox, so the time includes moving it to the log. */
    private static Map<String, Double> drain(Arena arena, int events, Mode mode) throws Exception {
        CountDownLatch seen = new CountDownLatch(events);
        backlog(arena, mode.listener(seen), events);
        try (Waybill consumer = arena.waybill().listener(mode.listener(seen)).start()) {
            arena.awaitJournal(seen, events);
        }
        return perSecond(arena.rate(events, "waybill_log", "journal"));
    }

    /** Calls of 100 ms, 200 at once, on a pool of 10. The time runs from the backlog's sequencing to the last claim. */
    private static Map<String, Double> external(Arena arena, int events) throws Exception {
        CountDownLatch seen = new CountDownLatch(events);
        AtomicInteger calls = new AtomicInteger();
        ExternalListener listener = ExternalListener.named("partner")
                .concurrency(200)
                .on(Payment.class, event -> {
                    Thread.sleep(100);
                    calls.incrementAndGet();
                    seen.countDown();
                });
        arena.pool.setMaximumPoolSize(10);
        backlog(arena, listener, events);
        try (Waybill consumer = arena.waybill().listener(listener).start()) {
            seen.await(10, TimeUnit.MINUTES);
        }
        if (calls.get() != events || arena.number("SELECT count(*) FROM waybill_claim") != events) {
            throw CommandFailure.failed("The " + events + " events were not each called once.");
        }
        return perSecond(arena.rate(events, "waybill_log", "waybill_claim"));
    }

    private static void backlog(Arena arena, Subscriber<?> listener, int events) {
        try (Waybill publisher =
                arena.waybill().listener(listener).publishOnly().start()) {
            for (int from = 0; from < events; from += KEYS) {
                List<Payment> some = payments(from, Math.min(events, from + KEYS));
                publisher.inTransaction(tx -> tx.publishAll(some));
            }
        }
    }

    /** The first fifth, in which connections prepare their statements, is left out. */
    private static Map<String, Double> latency(Arena arena, int events) throws Exception {
        paced(arena, events, 200, Mode.DEFAULT);
        return Map.of(
                "p50 ms", arena.latency(0.5, events / 5, events), "p99 ms", arena.latency(0.99, events / 5, events));
    }

    private static Map<String, Double> underSnapshot(Arena arena, int events) throws Exception {
        try (Connection snapshot = arena.holdSnapshot()) {
            paced(arena, events, 1500, Mode.GROUPED);
        }
        return Map.of(
                "p50 ms, first tenth", arena.latency(0.5, 0, events / 10),
                "p50 ms, last tenth", arena.latency(0.5, events - events / 10, events));
    }

    private static void paced(Arena arena, int events, int perSecond, Mode mode) throws Exception {
        CountDownLatch seen = new CountDownLatch(events);
        try (Waybill waybill = arena.waybill().listener(mode.listener(seen)).start()) {
            Load.paced(events, perSecond, paying(waybill, KEYS));
            arena.awaitJournal(seen, events);
        }
    }

    static Load.Work paying(Waybill waybill, int keys) {
        return number -> waybill.inTransaction(tx -> {
            Payment payment = Payment.number(number, keys);
            payment.record(tx.connection());
            tx.publish(payment);
        });
    }

    private static void transactions(Arena arena, int count, Business business) throws Exception {
        Load.flatOut(count, number -> {
            try (Connection connection = arena.pool.getConnection()) {
                connection.setAutoCommit(false);
                business.run(connection, number);
                connection.commit();
            }
        });
    }

    private static List<Payment> payments(int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(id -> Payment.number(id, KEYS))
                .toList();
    }

    private static Map<String, Double> perSecond(double rate) {
        return Map.of("events/s", rate);
    }
}
