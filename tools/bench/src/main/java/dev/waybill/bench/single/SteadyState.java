package dev.waybill.bench.single;

import dev.waybill.Waybill;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.work.Job;
import dev.waybill.bench.work.Journal;
import dev.waybill.bench.work.Load;
import dev.waybill.bench.work.Mode;
import dev.waybill.bench.work.Payment;
import dev.waybill.bench.work.Payment.Shape;
import dev.waybill.cli.CommandFailure;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Steady load with a short retention: whether the tables level off, and what pruning does to latency. */
final class SteadyState {

    private static final int PER_SECOND = 1200;
    private static final int PARTS = 6;
    private static final Duration RETENTION = Duration.ofSeconds(10);

    private SteadyState() {}

    static Map<String, Double> measure(Arena arena, int events) throws Exception {
        Journal journal = new Journal(false);
        Map<String, Double> figures = new TreeMap<>();
        int partSize = events / PARTS;
        try (Waybill waybill = arena.waybill()
                .logRetention(RETENTION)
                .claimRetention(RETENTION)
                .listener(Mode.GROUPED.listener(0, journal))
                .start()) {
            new Load(0, events, PER_SECOND).run(number -> {
                Payment payment = Shape.USUAL.payment(number);
                waybill.inTransaction(tx -> {
                    payment.record(tx.connection());
                    tx.publish(payment);
                });
                if ((number + 1) % partSize == 0) {
                    long bytes = waybill.operations().status().tableBytes().values().stream()
                            .mapToLong(size -> size)
                            .sum();
                    synchronized (figures) {
                        figures.put("MB after part " + (number + 1) / partSize, bytes / 1e6);
                    }
                }
            });
            Audit.awaitRows(arena, journal::calls, events);
        }
        Audit.require(arena, Job.USUAL, events, true);
        figures.put("p50 ms", arena.latency(0.5, partSize, events));
        figures.put("p99 ms", arena.latency(0.99, partSize, events));
        figures.putAll(inBulk(arena, events));
        return figures;
    }

    /** How fast it can go: as many events again, planted with their claims and pruned at once. */
    private static Map<String, Double> inBulk(Arena arena, int events) throws Exception {
        try (Waybill tool = arena.waybill().publishOnly().start()) {
            arena.dialect.plantLog(arena, events);
            arena.execute(arena.dialect.expireAll());
            long began = System.nanoTime();
            tool.operations().prune();
            long took = System.nanoTime() - began;
            if (arena.number("SELECT count(*) FROM waybill_log") + arena.number("SELECT count(*) FROM waybill_claim")
                    > 0) {
                throw CommandFailure.failed("Pruning left events or claims that had expired.");
            }
            return Map.of("at full speed, events/s", events * 1e9 / took);
        }
    }
}
