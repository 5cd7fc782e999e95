package dev.waybill.bench.single;

import dev.waybill.EndpointSettings;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Waybill;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.measure.Size;
import dev.waybill.bench.measure.Unit;
import dev.waybill.bench.work.Load;
import dev.waybill.bench.work.Payment;
import dev.waybill.bench.work.Payment.Shape;
import dev.waybill.webhook.CustomerWebhooks;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** One relay serves an endpoint for each tenant: under a trickle, and with a backlog. Events go to the tenants in turn. */
final class ManyEndpoints {

    private static final String NAME = "customers";
    private static final int PER_SECOND = 100;

    private final int endpoints;
    private final boolean tenthIsDead;
    private final Map<String, Double> figures = new HashMap<>();
    private int published;
    private int owedToSound;

    /** The number must divide {@link Customers#KEYS}, so that a key stays with its tenant. */
    ManyEndpoints(int endpoints, boolean tenthIsDead) {
        this.endpoints = endpoints;
        this.tenthIsDead = tenthIsDead;
    }

    Map<String, Double> measure(Arena arena, Size size) throws Exception {
        // Twice the watch, so that hanging calls time out and are retried within it.
        int paced = (int) (2 * PER_SECOND * size.watch().toMillis() / 1000);
        int opening = Math.min(size.backlog(), Customers.KEYS);
        Relay relay = Relay.named(NAME)
                .types(Payment.TYPE)
                .to(CustomerWebhooks.create().allowPrivateAddresses());
        try (Customers customers = new Customers(opening + paced + size.backlog());
                Waybill waybill = arena.waybill()
                        .relay(relay)
                        .drainTimeout(Duration.ofSeconds(1))
                        .start()) {
            waybill.inTransaction(tx -> IntStream.range(0, endpoints)
                    .forEach(i -> waybill.endpoints()
                            .forTenant(Trickle.tenant(i))
                            .in(tx.connection())
                            .add(NAME, EndpointSettings.to(customers.url(i, isDead(i))))));
            // So that every dead endpoint has calls to hang or refuse from here on.
            publish(waybill, opening);
            Audit.await(customers::count, owedToSound);
            arena.execute(arena.dialect.vacuum());
            trickle(waybill, customers, paced);
            drain(waybill, arena, customers, size.backlog());
            figures.put("threads", (double) ManagementFactory.getThreadMXBean().getThreadCount());
            System.gc();
            figures.put(
                    Unit.HEAP,
                    ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6);
            customers.requireOnceAndInOrder();
        }
        return figures;
    }

    private void trickle(Waybill waybill, Customers customers, int events) throws Exception {
        int first = published + 1;
        long[] committedAt = new long[events];
        new Load(0, events, PER_SECOND).run(i -> {
            waybill.inTransaction(tx -> tx.publish(event(first + i)));
            committedAt[i] = System.nanoTime();
        });
        count(events);
        Audit.await(customers::count, owedToSound);
        long[] nanos = IntStream.range(0, events)
                .filter(i -> !isDead((first + i) % endpoints))
                .mapToLong(i -> customers.timeOf(first + i) - committedAt[i])
                .sorted()
                .toArray();
        figures.put(Unit.P50, nanos[nanos.length / 2] / 1e6);
        figures.put(Unit.P99, nanos[(int) Math.ceil(0.99 * nanos.length) - 1] / 1e6);
    }

    /** Only what reaches sound endpoints counts. */
    private void drain(Waybill waybill, Arena arena, Customers customers, int events) throws Exception {
        int before = owedToSound;
        waybill.operations().pause(NAME);
        publish(waybill, events);
        Audit.await(() -> (long) arena.number("SELECT max(position) FROM waybill_log"), published);
        arena.execute(arena.dialect.vacuum());
        waybill.operations().resume(NAME);
        long began = System.nanoTime();
        Audit.await(customers::count, owedToSound);
        long ended = IntStream.rangeClosed(published - events + 1, published)
                .filter(number -> !isDead(number % endpoints))
                .mapToLong(customers::timeOf)
                .max()
                .orElseThrow();
        figures.put(Unit.RATE, (owedToSound - before) * 1e9 / (ended - began));
    }

    private void publish(Waybill waybill, int events) {
        for (int left = events; left > 0; left -= 1000) {
            List<NewEvent> some = IntStream.rangeClosed(published + 1, published + Math.min(left, 1000))
                    .mapToObj(this::event)
                    .toList();
            waybill.inTransaction(tx -> tx.publishAll(some));
            count(some.size());
        }
    }

    private void count(int events) {
        for (int i = 0; i < events; i++) {
            owedToSound += isDead(++published % endpoints) ? 0 : 1;
        }
    }

    private NewEvent event(int number) {
        return NewEvent.json(Payment.TYPE, Shape.USUAL.payment(number).json())
                .withKey("k" + number % Customers.KEYS)
                .withTenant(Trickle.tenant(number % endpoints));
    }

    private boolean isDead(int endpoint) {
        return tenthIsDead && endpoint % 10 == 0;
    }
}
