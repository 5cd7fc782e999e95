package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.subscription.Grouping;
import dev.waybill.internal.subscription.Route;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A transactional listener. Its claim on an event, its writes and its progress commit together. */
public final class Listener extends Subscriber<Listener> {

    private final List<Function<EventTypes, Stream<Route<?>>>> routes = new ArrayList<>();
    private Grouping grouping = Grouping.BATCHES_ONLY;
    private int lanes;

    private Listener(String name) {
        super(name);
    }

    public static Listener named(String name) {
        return new Listener(name);
    }

    /** Handles the event type that this class names. */
    public <T> Listener on(Class<T> payloadClass, Handler<T> handler) {
        return route(null, payloadClass, each(handler), false);
    }

    /** Handles the event types that match, read as this class. */
    public <T> Listener on(String pattern, Class<T> payloadClass, Handler<T> handler) {
        return route(TypePattern.parse(pattern), payloadClass, each(handler), false);
    }

    /** Handles the event type that this class names, taking the events that are waiting as a list. */
    public <T> Listener onBatch(Class<T> payloadClass, BatchHandler<T> handler) {
        return route(null, payloadClass, handler, true);
    }

    /** Handles the event types that match, taking the events that are waiting as a list. */
    public <T> Listener onBatch(String pattern, Class<T> payloadClass, BatchHandler<T> handler) {
        return route(TypePattern.parse(pattern), payloadClass, handler, true);
    }

    /**
     * Runs waiting events in one transaction, up to 500 events or 50 ms. That is several times faster under load, and
     * never waits for more events. The events then share {@code now()}, their locks and an ORM's session.
     */
    public Listener grouped() {
        return grouped(Grouping.BATCHES_ONLY.maxEvents(), Grouping.BATCHES_ONLY.maxTime());
    }

    /**
     * Like {@link #grouped()}, with other bounds; the count also bounds a batch. Larger groups hold their locks longer.
     * The time stays well below the database's deadlock timeout, so that on PostgreSQL a group gives way to the
     * application.
     */
    public Listener grouped(int maxEvents, Duration maxTime) {
        grouping = new Grouping(
                true,
                between("maxEvents", maxEvents, 1, 10_000),
                between("maxTime", maxTime, Duration.ofMillis(1), Duration.ofMillis(500)));
        return this;
    }

    /**
     * How many of this listener's transactions may run at once, on all nodes together: 1 to 64. Without it, a new
     * listener uses as many as help it to keep up. A start raises a stored limit and never lowers it.
     */
    public Listener lanes(int lanes) {
        this.lanes = between("lanes", lanes, 1, 64);
        return this;
    }

    @Override
    Listener self() {
        return this;
    }

    @Override
    Subscription toSubscription(EventTypes types, Retry defaultRetry) {
        List<Route<?>> resolved =
                routes.stream().flatMap(route -> route.apply(types)).toList();
        return new TransactionalSubscription(terms(defaultRetry), Routes.of(name, resolved), grouping, lanes);
    }

    private <T> Listener route(
            @Nullable TypePattern pattern, Class<T> payloadClass, BatchHandler<T> handler, boolean batch) {
        required("payload class", payloadClass);
        required("handler", handler);
        routes.add(types -> types.patternsFor(pattern, payloadClass).stream()
                .map(each -> new Route<>(each, payloadClass, handler, batch)));
        return this;
    }

    private static <T> BatchHandler<T> each(Handler<T> handler) {
        required("handler", handler);
        return (events, tx) -> {
            for (Event<T> event : events) {
                handler.handle(event, tx);
            }
        };
    }
}
