package dev.waybill.bench.single;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Listener;
import dev.waybill.Relay;
import dev.waybill.Subscriber;
import dev.waybill.TenantContext;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.measure.Size;
import dev.waybill.bench.measure.Unit;
import dev.waybill.bench.single.Trickle.Span;
import dev.waybill.bench.work.Journal;
import dev.waybill.bench.work.Payment;
import dev.waybill.cli.CommandFailure;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongConsumer;

/** One tenant's planted backlog drains beside a trickle from 1,000 others. Or the same events do, without tenants. */
public final class Fairness {

    public static final String WITH_TENANTS = "waybill-tenants";
    public static final String WITHOUT_TENANTS = "waybill-no-tenants";

    private static final String NAME = "measured";
    private static final int TENANTS = 1000;
    private static final int FIRST_OF_BACKLOG = 1_000_000_000;

    /** What ends the stored source and key of the busy tenant's events. */
    private static final String MARK = "\uFDD0importer";

    /** The kinds of subscription. */
    public enum Kind {
        DEFAULT,
        GROUPED,
        EXTERNAL,
        RELAY;

        public String measure() {
            return "fairness " + name().toLowerCase(Locale.ROOT);
        }
    }

    private final Arena arena;
    private final Size size;
    private final Kind kind;
    private final boolean tenants;
    private final Journal journal = new Journal(false);
    private final Deliveries others = new Deliveries();
    private final Deliveries backlog = new Deliveries();
    private final Map<String, Double> figures = new HashMap<>();

    Fairness(Arena arena, Size size, Kind kind, boolean tenants) {
        this.arena = arena;
        this.size = size;
        this.kind = kind;
        this.tenants = tenants;
    }

    Map<String, Double> measure() throws Exception {
        WaybillBuilder builder = arena.waybill().listener(subscriber());
        if (tenants) {
            builder.tenantContext(TenantContext.of(new ThreadLocal<>()));
        }
        try (Waybill waybill = builder.start()) {
            Trickle trickle = new Trickle(waybill, tenants ? TENANTS : 0, size.watch());
            trickle.steps(1);
            if (tenants) {
                double quiet = trickle.latency(0.99, trickle.steps(5), others);
                figures.put("p99 ms, quiet", quiet);
                figures.put(Unit.P99_ALLOWED, 2 * quiet + 100);
            }
            // Planting takes the next positions, so the sequencer must have nothing left.
            Audit.await(others::count, trickle.published());
            waybill.operations().pause(NAME);
            arena.dialect.plantPayments(arena, FIRST_OF_BACKLOG, size.tenantBacklog(), tenants ? MARK : "");
            drain(waybill, trickle);
        }
        others.requireOnceAndInOrder();
        backlog.requireOnceAndInOrder();
        if (Audit.rows(arena) != journal.calls()) {
            throw CommandFailure.failed("The journal does not hold a row for each call of the listener.");
        }
        return figures;
    }

    /** The window opens once the shared lanes have scanned past the backlog. A backlog that ends in it is timed whole. */
    private void drain(Waybill waybill, Trickle trickle) throws Exception {
        long resumedAt = System.nanoTime();
        waybill.operations().resume(NAME);
        Span first = trickle.steps(1);
        if (tenants) {
            trickle.until(() -> first.numbers().allMatch(number -> others.timeOf(number) != 0));
        } else {
            trickle.steps(1);
        }

        long openedAt = System.nanoTime();
        int before = backlog.count();
        int firstInWindow = trickle.published();
        if (kind == Kind.RELAY) {
            trickle.until(() -> backlog.count() >= size.tenantBacklog());
        } else {
            trickle.steps(5);
        }
        int delivered = backlog.count();
        boolean whole = delivered >= size.tenantBacklog();
        long closedAt = whole ? backlog.lastAt() : System.nanoTime();
        figures.put(
                Unit.RATE,
                whole ? delivered * 1e9 / (closedAt - resumedAt) : (delivered - before) * 1e9 / (closedAt - openedAt));

        if (tenants) {
            figures.put(
                    "ms of waiting for the scan", trickle.latency(1, new Span(first.from(), firstInWindow), others));
            Span window = trickle.before(closedAt, new Span(firstInWindow, trickle.published()));
            figures.put("events in the window", (double) window.numbers().count());
            if (window.to() > window.from()) {
                figures.put(Unit.P50, trickle.latency(0.5, window, others));
                figures.put(Unit.P99, trickle.latency(0.99, window, others));
            }
        }
    }

    private Subscriber<?> subscriber() {
        Listener listener = Listener.named(NAME).on(Payment.class, (event, tx) -> {
            journal.post(tx.connection(), 0, event.payload());
            delivered(event.payload().id());
        });
        return switch (kind) {
            case DEFAULT -> listener;
            case GROUPED -> listener.grouped();
            case EXTERNAL ->
                ExternalListener.named(NAME)
                        .on(Payment.class, event -> delivered(event.payload().id()));
            case RELAY -> Relay.named(NAME).types(Payment.TYPE).to(new InMemory(this::delivered));
        };
    }

    private void delivered(long id) {
        (id < FIRST_OF_BACKLOG ? others : backlog).add(id % FIRST_OF_BACKLOG);
    }

    private record InMemory(LongConsumer ids) implements Destination {

        @Override
        public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
            for (Event<byte[]> event : events) {
                // The id is the payload's first member.
                String json = new String(event.payload(), US_ASCII);
                ids.accept(Long.parseLong(json, json.indexOf(':') + 1, json.indexOf(','), 10));
            }
            return Collections.nCopies(events.size(), Receipt.CONFIRMED);
        }

        @Override
        public void check() {}

        @Override
        public void close() {}
    }
}
