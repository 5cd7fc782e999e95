package dev.waybill.bench.single;

import dev.waybill.ExternalListener;
import dev.waybill.Waybill;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.measure.Unit;
import dev.waybill.bench.work.Payment;
import dev.waybill.cli.CommandFailure;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Calls of 100 ms, 200 at once, on a pool of 10. The time runs from the backlog's sequencing to the last claim. */
final class ExternalCalls {

    private ExternalCalls() {}

    static Map<String, Double> measure(Arena arena, int events) throws Exception {
        AtomicInteger calls = new AtomicInteger();
        ExternalListener listener = ExternalListener.named("partner")
                .concurrency(200)
                .on(Payment.class, event -> {
                    Thread.sleep(100);
                    calls.incrementAndGet();
                });
        arena.pool.setMaximumPoolSize(10);
        Arena.backlog(arena.waybill().listener(listener), events);
        try (Waybill consumer = arena.waybill().listener(listener).start()) {
            Audit.await(calls::get, events);
        }
        if (calls.get() != events || arena.number("SELECT count(*) FROM waybill_claim") != events) {
            throw CommandFailure.failed("The " + events + " events were not each called once.");
        }
        return Map.of(Unit.RATE, events / arena.number(arena.dialect.seconds("waybill_log", "TRUE", "waybill_claim")));
    }
}
