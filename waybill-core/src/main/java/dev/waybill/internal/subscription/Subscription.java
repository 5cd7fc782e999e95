package dev.waybill.internal.subscription;

import dev.waybill.Retry;
import dev.waybill.Status;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A listener as this node was told to run it. */
public sealed interface Subscription permits TransactionalSubscription, ExternalSubscription, RelaySubscription {

    Terms terms();

    Routes<?> routes();

    int lanes();

    /** How many of a listener's transactions may run at once, or 0 for one in each lane. */
    default int slots() {
        return 0;
    }

    Status.Kind kind();

    /** Whether it wants events that came in through an inbox. */
    default boolean wantsIncoming() {
        return true;
    }

    default String name() {
        return terms().name();
    }

    default boolean ordered() {
        return terms().ordered();
    }

    default Retry retry() {
        return terms().retry();
    }

    default Duration timeout() {
        return terms().timeout();
    }

    default List<String> allNames() {
        return Stream.concat(Stream.of(name()), terms().formerNames().stream())
                .distinct()
                .toList();
    }

    static void requireDistinctNames(List<Subscription> subscriptions) {
        Set<String> seen = new HashSet<>();
        for (Subscription subscription : subscriptions) {
            for (String name : subscription.allNames()) {
                if (!seen.add(name)) {
                    throw new IllegalArgumentException("Two listeners use the name " + name
                            + ". Give each its own, or give one listener several types.");
                }
            }
        }
    }
}
