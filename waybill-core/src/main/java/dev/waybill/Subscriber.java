package dev.waybill;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.subscription.History;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.Terms;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every kind of listener has: a name, which is its identity in the database, and its own progress and failures.
 * It keeps order per key across all of its types.
 *
 * <p>A pattern is an event type in which {@code *} stands for one or more whole parts: {@code sales.*}, {@code *.paid}
 * or {@code *}. If several match an event, its exact type wins, then the pattern given first. The payload classes
 * {@code byte[]} and {@code String} get the stored bytes, or their UTF-8 text, without decoding. A sealed class or
 * interface whose members each have an event type stands for all of those types.
 */
public abstract sealed class Subscriber<S extends Subscriber<S>> permits Listener, ExternalListener, Relay {

    final String name;
    private final List<String> formerNames = new ArrayList<>();
    private History history = History.UNDECIDED;
    private @Nullable Retry retry;
    private boolean ordered = true;
    private boolean keepSealed;
    private Duration timeout = Duration.ofSeconds(30);

    Subscriber(String name) {
        this.name = Names.label("listener name", name);
    }

    /** Lets a key's later events pass one that is failing. An external listener also runs them at the same time. */
    public final S unordered() {
        ordered = false;
        return self();
    }

    /** Hands over sensitive fields as their envelopes, and so needs no keys. Relays and webhooks always do. */
    public final S keepSealed() {
        keepSealed = true;
        return self();
    }

    /** Replaces the node's retry schedule for this listener. */
    public final S retry(Retry retry) {
        this.retry = required("retry", retry);
        return self();
    }

    /**
     * How long one call may take before it is interrupted as a failed attempt. The default is 30 s. For a transactional
     * listener it is also about how long a frozen node keeps its lane, so a high one slows recovery.
     */
    public final S timeout(Duration timeout) {
        this.timeout = between("timeout", timeout, Duration.ofMillis(10), Duration.ofHours(24));
        return self();
    }

    /** Needed when events that this listener wants were published before it first asks for them. */
    public final S startFrom(StartFrom start) {
        history = new History(true, required("start", start).since());
        return self();
    }

    /** Takes over the progress and claims stored under an earlier name. Nodes that still use that name keep working. */
    public final S formerly(String formerName) {
        if (Names.label("former name", formerName).equals(name)) {
            throw new IllegalArgumentException(
                    "The subscription " + name + " gives its own name as a former one. Remove it.");
        }
        formerNames.add(formerName);
        return self();
    }

    abstract S self();

    /** Whether it calls other people's services, whose outages last longer. */
    boolean callsOutside() {
        return this instanceof ExternalListener;
    }

    abstract Subscription toSubscription(EventTypes types, Retry defaultRetry);

    final Terms terms(Retry defaultRetry) {
        return new Terms(
                name,
                List.copyOf(formerNames),
                history,
                ordered,
                keepSealed,
                retry == null ? defaultRetry : retry,
                timeout);
    }
}
