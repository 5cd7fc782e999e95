package dev.waybill.bench.single;

import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.work.Load;
import dev.waybill.bench.work.Payment;
import dev.waybill.bench.work.Payment.Shape;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** A hundred payments a second, from tenants in turn. It runs on the caller's thread, and only while it is asked to. */
final class Trickle {

    static final int STEPS_PER_WATCH = 15;

    private static final int PER_SECOND = 100;

    /** The payments with these numbers. */
    record Span(int from, int to) {

        IntStream numbers() {
            return IntStream.range(from, to);
        }
    }

    private final Waybill waybill;
    private final int tenants;
    private final int perStep;
    private final Map<Integer, Long> committedAt = new ConcurrentHashMap<>();

    /** A step is a fifteenth of the watch, which is a second by default. With 0 tenants, the events have none. */
    Trickle(Waybill waybill, int tenants, Duration watch) {
        this.waybill = waybill;
        this.tenants = tenants;
        this.perStep = (int) (PER_SECOND * watch.toMillis() / 1000 / STEPS_PER_WATCH);
    }

    static String tenant(int number) {
        return "tenant-" + number;
    }

    int published() {
        return committedAt.size();
    }

    Span steps(int steps) throws Exception {
        Span span = new Span(published(), published() + steps * perStep);
        new Load(span.from(), span.to(), PER_SECOND).run(number -> {
            Payment payment = Shape.USUAL.payment(number);
            try (TenantContext.Scope entered = enterTenantOf(number)) {
                waybill.inTransaction(tx -> {
                    payment.record(tx.connection());
                    tx.publish(payment);
                });
            }
            committedAt.put(number, System.nanoTime());
        });
        return span;
    }

    /** One key stays with one tenant, so that its order is promised. */
    private TenantContext.Scope enterTenantOf(int number) {
        return tenants == 0 ? () -> {} : waybill.enterTenant(tenant(number % Shape.USUAL.keys() % tenants));
    }

    /** The part of the span that was committed by then. */
    Span before(long time, Span span) {
        long count = span.numbers()
                .takeWhile(number -> committedAt.getOrDefault(number, time) - time < 0)
                .count();
        return new Span(span.from(), span.from() + (int) count);
    }

    /** A percentile of the milliseconds from commit to delivery. It waits for all that has been published. */
    double latency(double percentile, Span span, Deliveries deliveries) throws Exception {
        Audit.await(deliveries::count, published());
        long[] nanos = span.numbers()
                .mapToLong(number -> deliveries.timeOf(number) - committedAt.getOrDefault(number, 0L))
                .sorted()
                .toArray();
        return nanos[(int) Math.ceil(percentile * nanos.length) - 1] / 1e6;
    }
}
