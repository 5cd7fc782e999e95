package dev.waybill.bench.single;

import dev.waybill.Event;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.database.DistantServer;
import dev.waybill.bench.database.TenantPools;
import dev.waybill.bench.measure.Unit;
import dev.waybill.bench.single.Trickle.Span;
import dev.waybill.bench.work.Journal;
import dev.waybill.bench.work.Payment;
import dev.waybill.bench.work.Payment.Shape;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** One node serves a database for each tenant: idle, under a trickle, and while one of them hangs with work in hand. */
final class ManyDatabases {

    private static final String HANGING = "hanging";
    private static final int BURST = 1000;

    private final Deliveries applied = new Deliveries();
    private final Deliveries called = new Deliveries();
    private final AtomicInteger ofHanging = new AtomicInteger();
    private final Map<String, Double> figures = new HashMap<>();

    Map<String, Double> measure(Arena arena, int databases, Duration watch) throws Exception {
        Journal journal = new Journal(false);
        try (TenantPools pools = new TenantPools(arena, databases);
                DistantServer proxied = DistantServer.of(arena.server);
                Waybill waybill = arena.waybill()
                        .drainTimeout(Duration.ofSeconds(1))
                        .listener("journal", Payment.class, (event, tx) -> {
                            journal.post(tx.connection(), 0, event.payload());
                            delivered(applied, event);
                        })
                        .externalListener("partner", Payment.class, event -> delivered(called, event))
                        .start()) {
            for (int i = 1; i < databases; i++) {
                waybill.tenantDatabases().add(Trickle.tenant(i - 1), pools.open(i, arena.server.login()));
            }
            waybill.tenantDatabases().add(HANGING, pools.open(0, proxied.login()));
            figures.put("databases", (double) databases);
            Thread.sleep(watch.toMillis() / 5);
            figures.put("threads, idle", threads());

            Trickle trickle = new Trickle(waybill, databases - 1, watch);
            // A new connection plans each statement first.
            trickle.steps(8);
            watch(trickle, "all up");
            System.gc();
            figures.put(
                    Unit.HEAP,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6);

            try (TenantContext.Scope entered = waybill.enterTenant(HANGING)) {
                waybill.inTransaction(tx -> tx.publishAll(Shape.USUAL.payments(0, BURST)));
            }
            Audit.await(ofHanging::get, 1);
            proxied.proxy().silence();
            watch(trickle, "one hanging");
            // As it stops, the node waits until that tenant's calls are on record.
            proxied.proxy().restore();
            proxied.proxy().closeSilenced();
        }
        applied.requireOnceAndInOrder();
        called.requireOnceAndInOrder();
        return figures;
    }

    private void delivered(Deliveries deliveries, Event<Payment> event) {
        if (HANGING.equals(event.tenant())) {
            ofHanging.incrementAndGet();
        } else {
            deliveries.add(event.payload().id());
        }
    }

    private void watch(Trickle trickle, String state) throws Exception {
        Span span = trickle.steps(10);
        figures.put("threads, " + state, threads());
        figures.put("p99 ms, transactional, " + state, trickle.latency(0.99, span, applied));
        figures.put("p99 ms, external, " + state, trickle.latency(0.99, span, called));
    }

    /** A thread stays for a minute after its last task, so this is the most that were needed at once. */
    private static double threads() {
        return (double) Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("waybill-"))
                .count();
    }
}
