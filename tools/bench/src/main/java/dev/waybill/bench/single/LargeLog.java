package dev.waybill.bench.single;

import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Waybill;
import dev.waybill.bench.database.Arena;
import dev.waybill.cli.CommandFailure;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/**
 * The operations API over a planted log. Of ten subscriptions, one has applied it all, the others none of it. One has
 * 40,000 FAILED events with 100,000 waiting behind them, for ten million events.
 */
final class LargeLog {

    private LargeLog() {}

    static Map<String, Double> measure(Arena arena, int events) throws Exception {
        var builder = arena.waybill().publishOnly();
        for (int i = 0; i < 10; i++) {
            builder.listener("listener-" + i, i % 2 == 0 ? "bench.*" : "other.*", (event, tx) -> {});
        }
        try (Waybill waybill = builder.start()) {
            arena.dialect.plantLog(arena, events);
            arena.execute(arena.dialect.plantFailures(Math.max(1, events / 250)));

            Operations operations = waybill.operations();
            String id = "event-" + (100_000_000 + events / 2);
            Map<String, Runnable> calls = new TreeMap<>(Map.of(
                    "status", operations::status,
                    "trace", () -> operations.trace(id),
                    "trace a key", () -> operations.traceKey("key-7", Long.MAX_VALUE, 100),
                    "trace an unknown key", () -> operations.traceKey("none", Long.MAX_VALUE, 100),
                    "list queued", () -> operations.queued("listener-1", 0, 100),
                    "list FAILED", () -> operations.failed(Failures.all()),
                    "group FAILED", () -> operations.failureGroups(Failures.all()),
                    "replay, dry",
                            () -> operations.replay(
                                    Replay.from("listener-0", Instant.now()).dryRun())));
            Map<String, Double> figures = new TreeMap<>();
            calls.forEach((name, call) -> figures.put(name + ", ms", millis(call)));
            figures.put("retry all FAILED, ms", millis(() -> operations.retry(Failures.all())));
            if (arena.number("SELECT count(*) FROM waybill_pending WHERE state = 'due'") == 0) {
                throw CommandFailure.failed("The retry found none of the planted FAILED events.");
            }
            arena.execute(arena.dialect.failAgain());
            figures.put("skip all FAILED, ms", millis(() -> operations.skip(Failures.all(), "benchmark")));
            return figures;
        }
    }

    private static double millis(Runnable call) {
        long began = System.nanoTime();
        call.run();
        return (System.nanoTime() - began) / 1e6;
    }
}
