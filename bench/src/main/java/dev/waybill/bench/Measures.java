package dev.waybill.bench;

import static dev.waybill.bench.Measure.perSecond;

import dev.waybill.ExternalListener;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.cli.CommandFailure;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** What is measured. A floor is the same database work with no outbox. */
final class Measures {

    static final int KEYS = 1000;
    private static final int FLOOR_GROUP = 200;

    private interface Business {
        void run(Connection connection, int number) throws Exception;
    }

    private Measures() {}

    static List<Measure> all() {
        Measure publish = new Measure("publish floor", (arena, size) -> floor(arena, size.events(), false));
        Measure sustained = new Measure("sustained floor", (arena, size) -> floor(arena, size.events(), true));
        Measure drain = new Measure("drain floor", (arena, size) -> drainFloor(arena, size.backlog()));
        return List.of(
                publish,
                new Measure("publish", publish, (arena, size) -> publish(arena, size.events())),
                sustained,
                new Measure(
                        "sustained default",
                        sustained,
                        (arena, size) -> sustained(arena, size.events(), Mode.DEFAULT, KEYS)),
                new Measure(
                        "sustained grouped",
                        sustained,
                        (arena, size) -> sustained(arena, size.events(), Mode.GROUPED, KEYS)),
                new Measure(
                        "hot key grouped",
                        sustained,
                        (arena, size) -> sustained(arena, size.events() / 2, Mode.GROUPED, 1)),
                drain,
                new Measure("drain default", drain, (arena, size) -> drain(arena, size.events(), Mode.DEFAULT)),
                new Measure("drain grouped", drain, (arena, size) -> drain(arena, size.backlog(), Mode.GROUPED)),
                new Measure("drain batch", drain, (arena, size) -> drain(arena, size.backlog(), Mode.BATCH)),
                new Measure("latency", (arena, size) -> latency(arena, size.events() / 10)),
                new Measure("snapshot", (arena, size) -> underSnapshot(arena, 3 * size.events())),
                new Measure("external", (arena, size) -> external(arena, size.events())));
    }

    /** Those that take minutes, and run only when they are named. */
    static List<Measure> slow() {
        return List.of(
                new Measure("pruning", (arena, size) -> SteadyState.measure(arena, size.events())),
                new Measure("operations", (arena, size) -> LargeLog.measure(arena, size.events())));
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
        try (Waybill waybill =
                arena.waybill().listener(mode.listener(arena.dialect, seen)).start()) {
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
        backlog(arena.waybill().listener(mode.listener(arena.dialect, seen)), events);
        try (Waybill consumer =
                arena.waybill().listener(mode.listener(arena.dialect, seen)).start()) {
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
        backlog(arena.waybill().listener(listener), events);
        try (Waybill consumer = arena.waybill().listener(listener).start()) {
            seen.await(10, TimeUnit.MINUTES);
        }
        if (calls.get() != events || arena.number("SELECT count(*) FROM waybill_claim") != events) {
            throw CommandFailure.failed("The " + events + " events were not each called once.");
        }
        return perSecond(arena.rate(events, "waybill_log", "waybill_claim"));
    }

    /** Registers the builder's subscriptions, and leaves the events in the outbox. */
    static void backlog(WaybillBuilder builder, int events) {
        try (Waybill publisher = builder.publishOnly().start()) {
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
        try (Waybill waybill =
                arena.waybill().listener(mode.listener(arena.dialect, seen)).start()) {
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
}
