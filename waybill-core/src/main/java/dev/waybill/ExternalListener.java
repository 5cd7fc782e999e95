package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.subscription.ExternalRoute;
import dev.waybill.internal.subscription.ExternalSubscription;
import dev.waybill.internal.subscription.Limit;
import dev.waybill.internal.subscription.Routes;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A listener whose effect is outside the database: a mail, a payment, an HTTP call. Calls run concurrently, hold no
 * connection, and count as done only once they return.
 *
 * <p>A failed attempt's outcome is <em>unknown</em> unless the call failed to connect, or threw {@link NoEffect}, {@link
 * ServiceDown} or {@link RetryAfter}. By default the event is sent again either way; see {@link #askFirst} and {@link
 * #parkWhenUnsure}.
 */
public final class ExternalListener extends Subscriber<ExternalListener> {

    private static final Duration YEAR = Duration.ofDays(365);

    private final List<Function<EventTypes, Stream<ExternalRoute<?>>>> routes = new ArrayList<>();
    private @Nullable Lookup lookup;
    private boolean park;
    private Limit nodeLimit = Limit.NONE.withConcurrency(16);
    private Limit totalLimit = Limit.NONE;
    private Limit tenantLimit = Limit.NONE;
    private @Nullable Duration lease;
    private @Nullable Duration expireAfter;
    private @Nullable Duration maxOutage;
    private boolean wantsIncoming = true;

    /** An external listener's code for one event. */
    @FunctionalInterface
    public interface Call<T> {

        /**
         * Has the effect, and returns once it is confirmed. An ordinary exception leaves the outcome unknown. {@link
         * NoEffect}, {@link ServiceDown}, {@link RetryAfter} and {@link PermanentFailure} say more.
         */
        void handle(ExternalEvent<T> event) throws Exception;
    }

    /** Asks the other side about an event. */
    @FunctionalInterface
    public interface Lookup {

        /** True if the event's effect is already there. If it cannot tell, it throws, and nothing is sent. */
        boolean effectExists(ExternalEvent<?> event) throws Exception;
    }

    private ExternalListener(String name) {
        super(name);
    }

    public static ExternalListener named(String name) {
        return new ExternalListener(name);
    }

    /** Handles the event type that this class names. */
    public <T> ExternalListener on(Class<T> payloadClass, Call<T> call) {
        return route(null, payloadClass, call);
    }

    /** Handles the event types that match, read as this class. */
    public <T> ExternalListener on(String pattern, Class<T> payloadClass, Call<T> call) {
        return route(TypePattern.parse(pattern), payloadClass, call);
    }

    /**
     * After an unknown outcome, waits for as long as the timeout so that the call can land. It then asks before each
     * further attempt, and sends only if the effect is not there.
     */
    public ExternalListener askFirst(Lookup lookup) {
        requireOnePolicy(park);
        this.lookup = required("lookup", lookup);
        return this;
    }

    /** After an unknown outcome, makes the event FAILED. It is sent again only if a person retries it. */
    public ExternalListener parkWhenUnsure() {
        requireOnePolicy(lookup != null);
        park = true;
        return this;
    }

    /** How many calls may run at once on this node, each on a thread. The default is 16. */
    public ExternalListener concurrency(int calls) {
        nodeLimit = nodeLimit.withConcurrency(between("concurrency", calls, 1, 10_000));
        return this;
    }

    /** Starts at most so many calls per period on this node, evenly spaced. Retries count. */
    public ExternalListener rateLimit(int calls, Duration per) {
        nodeLimit = nodeLimit.withSpacing(spacing(calls, per));
        return this;
    }

    /** How many calls may run at once on all nodes together. Those of a node that has died count until their leases end. */
    public ExternalListener totalConcurrency(int calls) {
        totalLimit = totalLimit.withConcurrency(between("totalConcurrency", calls, 1, 1_000_000));
        return this;
    }

    /** Like {@link #rateLimit}, for all nodes together. */
    public ExternalListener totalRateLimit(int calls, Duration per) {
        totalLimit = totalLimit.withSpacing(spacing(calls, per));
        return this;
    }

    /** Like {@link #totalConcurrency}, for each tenant. Events without a tenant are not bound by it. */
    public ExternalListener tenantConcurrency(int calls) {
        tenantLimit = tenantLimit.withConcurrency(between("tenantConcurrency", calls, 1, 1_000_000));
        return this;
    }

    /** Like {@link #totalRateLimit}, for each tenant. Events without a tenant are not bound by it. */
    public ExternalListener tenantRateLimit(int calls, Duration per) {
        tenantLimit = tenantLimit.withSpacing(spacing(calls, per));
        return this;
    }

    /** Does not send an event whose {@link Event#time} is longer ago than this, and records it as expired. */
    public ExternalListener expireAfter(Duration age) {
        expireAfter = between("expireAfter", age, Duration.ofMillis(1), YEAR);
        return this;
    }

    /** How long {@link ServiceDown} spends no attempts. The default is for ever. */
    public ExternalListener maxOutage(Duration outage) {
        maxOutage = between("maxOutage", outage, Duration.ofMillis(1), YEAR);
        return this;
    }

    /**
     * How long a call stays this node's without being renewed, which happens every third of it. The default is the
     * timeout and 2 s, but at least 15 s; with {@link #askFirst} it is 15 s. A long one slows the takeover from a lost
     * node. Under one shorter than the timeout, a node that loses the database has its calls repeated while they run.
     */
    public ExternalListener lease(Duration lease) {
        this.lease = between("lease", lease, Duration.ofMillis(300), Duration.ofHours(1));
        return this;
    }

    /** Leaves out events that came in through an {@link Inbox}, as a listener that passes events on should. */
    public ExternalListener withoutIncoming() {
        wantsIncoming = false;
        return this;
    }

    @Override
    ExternalListener self() {
        return this;
    }

    @Override
    Subscription toSubscription(EventTypes types, Retry defaultRetry) {
        Terms terms = terms(defaultRetry);
        return new ExternalSubscription(
                terms,
                Routes.of(
                        name,
                        routes.stream().flatMap(route -> route.apply(types)).toList()),
                lookup,
                park,
                nodeLimit,
                totalLimit,
                tenantLimit,
                lease != null ? lease : ExternalSubscription.defaultLease(terms.timeout(), lookup != null),
                expireAfter,
                maxOutage,
                wantsIncoming);
    }

    private <T> ExternalListener route(@Nullable TypePattern pattern, Class<T> payloadClass, Call<T> call) {
        required("payload class", payloadClass);
        required("handler", call);
        routes.add(types -> types.patternsFor(pattern, payloadClass).stream()
                .map(each -> new ExternalRoute<>(each, payloadClass, call)));
        return this;
    }

    private static Duration spacing(int calls, Duration per) {
        return between("per", per, Duration.ofMillis(1), Duration.ofDays(1))
                .dividedBy(between("calls", calls, 1, 1_000_000));
    }

    private void requireOnePolicy(boolean hasOther) {
        if (hasOther) {
            throw new IllegalArgumentException(
                    "The listener " + name + " has both askFirst and parkWhenUnsure. Choose one.");
        }
    }
}
