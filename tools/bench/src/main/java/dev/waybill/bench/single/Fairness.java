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
import dev.waybill.spi.Observer;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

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
        WaybillBuilder builder = arena.waybill().listener(subscriber()).observer(new Noting());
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
            Audit.await(others::count, trickle.published());
            waybill.operations().pause(NAME);
            arena.dialect.plantPayments(arena, FIRST_OF_BACKLOG, size.tenantBacklog(), tenants ? MARK : "");
            Audit.await(
                    () -> (long) arena.number("SELECT max(position) FROM waybill_log"),
                    trickle.published() + size.tenantBacklog());
            arena.execute(arena.dialect.vacuum());
            drain(waybill, trickle);
        }
        others.requireOnceAndInOrder();
        backlog.requireOnceAndInOrder();
        if ((kind == Kind.DEFAULT || kind == Kind.GROUPED) && Audit.rows(arena) != delivered()) {
            throw CommandFailure.failed("The journal does not hold a row for each event that was delivered.");
        }
        return figures;
    }

    /** The window opens with the resume, and lasts for the watch or until the backlog is gone. */
    private void drain(Waybill waybill, Trickle trickle) throws Exception {
        int before = delivered();
        int first = trickle.published();
        waybill.operations().resume(NAME);
        long openedAt = System.nanoTime();
        for (int step = 0; step < Trickle.STEPS_PER_WATCH && backlog.count() < size.tenantBacklog(); step++) {
            trickle.steps(1);
        }
        long closedAt = backlog.count() < size.tenantBacklog() ? System.nanoTime() : backlog.lastAt();
        figures.put(Unit.RATE, (delivered() - before) * 1e9 / (closedAt - openedAt));

        Span window = trickle.before(closedAt, new Span(first, trickle.published()));
        if (tenants && window.to() > window.from()) {
            figures.put("events in the window", (double) window.numbers().count());
            figures.put(Unit.P50, trickle.latency(0.5, window, others));
            figures.put(Unit.P99, trickle.latency(0.99, window, others));
            figures.put("ms at most", trickle.latency(1, window, others));
        }
    }

    private int delivered() {
        return others.count() + backlog.count();
    }

    private Subscriber<?> subscriber() {
        Listener listener = Listener.named(NAME)
                .on(Payment.class, (event, tx) -> journal.post(tx.connection(), 0, event.payload()));
        return switch (kind) {
            case DEFAULT -> listener;
            case GROUPED -> listener.grouped();
            case EXTERNAL -> ExternalListener.named(NAME).on(Payment.class, event -> {});
            case RELAY -> Relay.named(NAME).types(Payment.TYPE).to(new Nowhere());
        };
    }

    /** A call is no delivery: a group that meets a lock is rolled back, and runs again. */
    private final class Noting implements Observer {

        @Override
        public void delivered(String subscription, Event<byte[]> event) {
            // The id is the payload's first member.
            String json = new String(event.payload(), US_ASCII);
            long id = Long.parseLong(json, json.indexOf(':') + 1, json.indexOf(','), 10);
            (id < FIRST_OF_BACKLOG ? others : backlog).add(id % FIRST_OF_BACKLOG);
        }
    }

    private record Nowhere() implements Destination {

        @Override
        public List<Receipt> send(List<Event<byte[]>> events, Duration deadline) {
            return Collections.nCopies(events.size(), Receipt.CONFIRMED);
        }

        @Override
        public void check() {}

        @Override
        public void close() {}
    }
}
