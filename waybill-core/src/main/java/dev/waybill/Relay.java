package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.endpoints.EndpointEvents;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.spi.Destination;
import dev.waybill.spi.EndpointTransport;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends events to a broker, at least once each and in order per key. An event is recorded as done only after the broker
 * has confirmed it. Unless {@link #startFrom} says otherwise, a relay sends all that the log still holds.
 *
 * <p>Its {@link #timeout} bounds how long a lane waits for the broker, and so how long a transaction stays open.
 */
public final class Relay extends Subscriber<Relay> {

    private final Set<String> patterns = new LinkedHashSet<>();
    private @Nullable Destination destination;
    private @Nullable EndpointTransport endpoints;
    private int lanes = 4;
    private @Nullable Duration maxOutage;
    private boolean includeIncoming;

    private Relay(String name) {
        super(name);
    }

    public static Relay named(String name) {
        return new Relay(name).startFrom(StartFrom.beginning());
    }

    /** Adds the event types that match, such as {@code sales.*}. */
    public Relay types(String... patterns) {
        for (String pattern : required("list of types", patterns)) {
            this.patterns.add(TypePattern.parse(pattern).text());
        }
        return this;
    }

    /** Where the events go. The node closes it. */
    public Relay to(Destination destination) {
        requireNoDestination();
        this.destination = required("destination", destination);
        return this;
    }

    /**
     * Sends each event to those of the customers' {@link Endpoints} that want it, in place of a broker. The relay's {@link
     * #retry} is then that of each delivery, and by default that of external listeners. The node closes the transport.
     */
    public Relay to(EndpointTransport endpoints) {
        requireNoDestination();
        this.endpoints = required("transport", endpoints);
        return this;
    }

    /**
     * How many batches may be on their way at once, on all nodes together: 1 to 64, and 4 by default. Each holds a
     * connection while it waits for the broker. A start adds lanes and never removes them.
     */
    public Relay lanes(int lanes) {
        this.lanes = between("lanes", lanes, 1, 64);
        return this;
    }

    /** How long an outage of the broker spends no attempts. The default is for ever. */
    public Relay maxOutage(Duration outage) {
        maxOutage = between("maxOutage", outage, Duration.ofMillis(1), Duration.ofDays(365));
        return this;
    }

    /** Also sends events that came in through an {@link Inbox}. They are left out by default, so that none circles. */
    public Relay includeIncoming() {
        includeIncoming = true;
        return this;
    }

    @Override
    Relay self() {
        return this;
    }

    @Override
    boolean callsOutside() {
        return endpoints != null;
    }

    @Override
    Subscription toSubscription(EventTypes types, Retry defaultRetry) {
        if (patterns.isEmpty()) {
            throw new IllegalArgumentException("The relay " + name + " sends nothing. Add a pattern with types().");
        }
        if (destination == null && endpoints == null) {
            throw new IllegalArgumentException("The relay " + name + " has no destination. Give one with to().");
        }
        Stream<String> own = callsOutside() ? Stream.of(EndpointEvents.TEST) : Stream.empty();
        return new RelaySubscription(
                terms(defaultRetry),
                Routes.of(
                        name,
                        Stream.concat(patterns.stream(), own)
                                .distinct()
                                .map(pattern -> new RelaySubscription.Wanted(TypePattern.parse(pattern)))
                                .toList()),
                destination,
                endpoints,
                lanes,
                maxOutage,
                includeIncoming);
    }

    private void requireNoDestination() {
        if (destination != null || endpoints != null) {
            throw new IllegalArgumentException(
                    "The relay " + name + " already has a destination. Give each destination a relay of its own.");
        }
    }
}
