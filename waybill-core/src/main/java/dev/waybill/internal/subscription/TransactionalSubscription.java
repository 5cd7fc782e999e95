package dev.waybill.internal.subscription;

import dev.waybill.Status;
import java.util.Objects;

/** A listener that runs in its lane's transaction. */
public record TransactionalSubscription(Terms terms, Routes<Route<?>> routes, Grouping grouping, int slots)
        implements Subscription {

    private static final int DEFAULT_LANES = 4;

    @Override
    public int lanes() {
        return slots == 0 ? DEFAULT_LANES : slots;
    }

    /** Only for a type that this node knows. */
    public Route<?> routeOf(String type) {
        return Objects.requireNonNull(routes.find(type));
    }

    /** The most events that one transaction may hold. */
    public int maxGroup() {
        return grouping.all() || routes.all().stream().anyMatch(Route::batch) ? grouping.maxEvents() : 1;
    }

    @Override
    public Status.Kind kind() {
        return Status.Kind.TRANSACTIONAL;
    }
}
