package dev.waybill.bench;

import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Waybill;
import java.sql.SQLException;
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
            plant(arena, events);
            plantFailures(arena, events);
            arena.execute("ANALYZE waybill_log, waybill_claim, waybill_pending");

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
            arena.execute(
                    "UPDATE waybill_pending SET state = 'failed', due_at = NULL, failed_at = now() WHERE state = 'due'");
            figures.put("skip all FAILED, ms", millis(() -> operations.skip(Failures.all(), "benchmark")));
            return figures;
        }
    }

    /** Appends events to the log, each with the first subscription's claim. */
    static void plant(Arena arena, int events) throws SQLException {
        arena.execute("""
                WITH logged AS (
                    INSERT INTO waybill_log (position, sequenced_at, occurred_at, key_version, bucket, incoming,
                                             event_id, source, type, key, content_type, payload)
                    SELECT head + n, now(), now(), 1, n %% 100000 %% 1024, false, 'event-' || 100000000 + n, '/bench',
                           'bench.payment.made', 'key-' || n %% 100000, 'application/json', repeat('x', 200)::bytea
                    FROM waybill_head() head, generate_series(1, %d) n
                    RETURNING event_id
                )
                INSERT INTO waybill_claim (consumer, source, event_id) SELECT 'listener:1', '/bench', event_id FROM logged""".formatted(events));
    }

    private static void plantFailures(Arena arena, int events) throws SQLException {
        int failed = Math.max(1, events / 250);
        arena.execute("UPDATE waybill_cursor SET position = waybill_head() WHERE subscription_id IN (1, 3)");
        arena.execute("""
                INSERT INTO waybill_pending (position, subscription_id, bucket, type, order_key, state, error, failed_at)
                SELECT position, 3, bucket, type, 'key-' || position %% %1$d,
                       CASE WHEN position <= %1$d THEN 'failed' ELSE 'waiting' END,
                       CASE WHEN position <= %1$d THEN 'No account ' || position || repeat(E'\\n\\tat a.Frame', 60) END,
                       CASE WHEN position <= %1$d THEN now() END
                FROM waybill_log WHERE position <= %1$d * 7 / 2""".formatted(failed));
    }

    private static double millis(Runnable call) {
        long began = System.nanoTime();
        call.run();
        return (System.nanoTime() - began) / 1e6;
    }
}
