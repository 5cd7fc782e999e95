package dev.waybill.bench;

import dev.waybill.Waybill;
import dev.waybill.cli.CommandFailure;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CountDownLatch;

/** Steady load with a short retention: whether the tables level off, and what pruning does to latency. */
final class SteadyState {

    private static final int PER_SECOND = 1200;
    private static final int PARTS = 6;
    private static final Duration RETENTION = Duration.ofSeconds(10);

    private SteadyState() {}

    static Map<String, Double> measure(Arena arena, int events) throws Exception {
        CountDownLatch seen = new CountDownLatch(events);
        Map<String, Double> figures = new TreeMap<>();
        int partSize = events / PARTS;
        try (Waybill waybill = arena.waybill()
                .logRetention(RETENTION)
                .claimRetention(RETENTION)
                .listener(Mode.GROUPED.listener(arena.dialect, seen))
                .start()) {
            Load.Work paying = Measures.paying(waybill, Measures.KEYS);
            Load.paced(events, PER_SECOND, number -> {
                paying.run(number);
                if ((number + 1) % partSize == 0) {
                    long bytes = waybill.operations().status().tableBytes().values().stream()
                            .mapToLong(size -> size)
                            .sum();
                    synchronized (figures) {
                        figures.put("MB after part " + (number + 1) / partSize, bytes / 1e6);
                    }
                }
            });
            arena.awaitJournal(seen, events);
        }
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
