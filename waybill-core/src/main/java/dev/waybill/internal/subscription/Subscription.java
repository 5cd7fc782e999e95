package dev.waybill.internal.subscription;

import dev.waybill.Retry;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A listener as this node was told to run it. */
public record Subscription(
        String name,
        List<String> formerNames,
        Routes routes,
        History history,
        boolean ordered,
        Grouping grouping,
        Retry retry,
        Duration timeout,
        int lanes) {

    public static void requireDistinctNames(List<Subscription> subscriptions) {
        Set<String> seen = new HashSet<>();
        for (Subscription subscription : subscriptions) {
            for (String name : subscription.allNames()) {
                if (!seen.add(name)) {
                    throw new IllegalArgumentException("Two listeners use the name " + name + ". Give each its own,"
                            + " or give one listener several types with Listener.named(name).on(...).on(...).");
                }
            }
        }
    }

    List<String> allNames() {
        return Stream.concat(Stream.of(name), formerNames.stream()).distinct().toList();
    }

    /** The most events that one transaction may hold. */
    public int maxGroup() {
        return grouping.all() || routes.hasBatch() ? grouping.maxEvents() : 1;
    }
}
