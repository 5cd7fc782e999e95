package dev.waybill.internal.subscription;

import dev.waybill.Status;

/** A listener that runs in its lane's transaction. */
public record TransactionalSubscription(Terms terms, Routes<Route<?>> routes, Grouping grouping, int lanes)
        implements Subscription {

    /** The most events that one transaction may hold. */
    public int maxGroup() {
        return grouping.all() || routes.all().stream().anyMatch(Route::batch) ? grouping.maxEvents() : 1;
    }

    @Override
    public Status.Kind kind() {
        return Status.Kind.TRANSACTIONAL;
    }
}
