package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.event.TypePattern;
import dev.waybill.internal.subscription.Grouping;
import dev.waybill.internal.subscription.History;
import dev.waybill.internal.subscription.Route;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Subscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A transactional listener: a name, the events it wants, and its options. Its claim on an event, its writes and its
 * progress commit together. It has its own progress and failures, and keeps order per key across all of its types.
 *
 * <p>A pattern is an event type in which {@code *} stands for one or more whole parts: {@code sales.*}, {@code *.paid}
 * or {@code *}. If several match an event, its exact type wins, then the pattern given first. The payload classes
 * {@code byte[]} and {@code String} get the stored bytes, or their UTF-8 text, without decoding.
 */
public final class Listener {

    private final String name;
    private final List<Function<EventTypes, Route<?>>> routes = new ArrayList<>();
    private final List<String> formerNames = new ArrayList<>();
    private Grouping grouping = Grouping.BATCHES_ONLY;
    private History history = History.UNDECIDED;
    private @Nullable Retry retry;
    private boolean ordered = true;
    private int lanes = 4;
    private Duration timeout = Duration.ofSeconds(30);

    private Listener(String name) {
        this.name = Names.label("listener name", name);
    }

    /** The name is the listener's identity in the database. To change it, see {@link #formerly}. */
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
     * The time stays well below the database's deadlock timeout, so that a group gives way to the application.
     */
    public Listener grouped(int maxEvents, Duration maxTime) {
        grouping = new Grouping(
                true,
                between("maxEvents", maxEvents, 1, 10_000),
                between("maxTime", maxTime, Duration.ofMillis(1), Duration.ofMillis(500)));
        return this;
    }

    /** Lets a key's later events pass one that is failing. */
    public Listener unordered() {
        ordered = false;
        return this;
    }

    /** Replaces the node's retry schedule for this listener. */
    public Listener retry(Retry retry) {
        this.retry = required("retry", retry);
        return this;
    }

    /**
     * How long one call may take before it is rolled back as a failed attempt. The default is 30 s. It is also about
     * how long a frozen node keeps its lane, so a high one slows recovery.
     */
    public Listener timeout(Duration timeout) {
        this.timeout = between("timeout", timeout, Duration.ofMillis(10), Duration.ofHours(24));
        return this;
    }

    /**
     * How many of this listener's transactions may run at once, on all nodes together: 1 to 64, and 4 by default. Each
     * lane reads the log for itself, so unneeded ones cost time. A start adds lanes and never removes them.
     */
    public Listener lanes(int lanes) {
        this.lanes = between("lanes", lanes, 1, 64);
        return this;
    }

    /** Needed when events that this listener wants were published before it first asks for them. */
    public Listener startFrom(StartFrom start) {
        history = new History(true, required("start", start).since());
        return this;
    }

    /** Takes over the progress and claims stored under an earlier name. Nodes that still use that name keep working. */
    public Listener formerly(String formerName) {
        if (Names.label("former name", formerName).equals(name)) {
            throw new IllegalArgumentException(
                    "The listener " + name + " gives its own name as a former one. Remove it.");
        }
        formerNames.add(formerName);
        return this;
    }

    Subscription toSubscription(EventTypes types, Retry defaultRetry) {
        List<Route<?>> resolved = new ArrayList<>();
        routes.forEach(route -> resolved.add(route.apply(types)));
        return new Subscription(
                name,
                List.copyOf(formerNames),
                Routes.of(name, resolved),
                history,
                ordered,
                grouping,
                retry == null ? defaultRetry : retry,
                timeout,
                lanes);
    }

    private <T> Listener route(
            @Nullable TypePattern pattern, Class<T> payloadClass, BatchHandler<T> handler, boolean batch) {
        required("payload class", payloadClass);
        required("handler", handler);
        routes.add(types -> new Route<>(
                pattern == null ? TypePattern.parse(types.typeOf(payloadClass)) : pattern,
                payloadClass,
                handler,
                batch));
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
