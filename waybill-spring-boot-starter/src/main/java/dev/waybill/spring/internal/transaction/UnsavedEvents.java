package dev.waybill.spring.internal.transaction;

import dev.waybill.TenantContext;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;

/**
 * The events that managed aggregates still hold when their transaction commits. JPA writes such an aggregate's changes
 * without a {@code save()}, but Spring Data publishes its events only from one. So this does what that call would have.
 *
 * <p>Nothing tells Waybill when an aggregate registers an event, and by the commit the thread may have left that tenant. So an
 * event gets the tenant that was noted for it, or else the one that its transaction began in, or else the thread's.
 */
final class UnsavedEvents {

    private static final int MAX_ROUNDS = 100;

    private final Predicate<Object> isWaybills;
    private final ApplicationEventPublisher publisher;
    private final JpaSession session;
    private final TenantContext tenants;
    private final @Nullable String beganIn;
    private final IdentityHashMap<Object, @Nullable String> noted = new IdentityHashMap<>(0);

    UnsavedEvents(
            Predicate<Object> isWaybills,
            ApplicationEventPublisher publisher,
            JpaSession session,
            TenantContext tenants,
            @Nullable String beganIn) {
        this.isWaybills = isWaybills;
        this.publisher = publisher;
        this.session = session;
        this.tenants = tenants;
        this.beganIn = beganIn;
    }

    /** Notes the thread's tenant for the events that are new since the last call. */
    void noteTenants() {
        String tenant = tenants.get();
        for (Aggregate aggregate : aggregates()) {
            for (Object event : aggregate.events()) {
                if (!noted.containsKey(event)) {
                    noted.put(event, tenant);
                }
            }
        }
    }

    /** Spring's listeners and a flush's callbacks may register more, and the flush forgets entities that it deletes. */
    void publish(Runnable flush) {
        for (int round = 0; round < MAX_ROUNDS; round++) {
            List<Aggregate> aggregates = aggregates();
            boolean found = false;
            for (Aggregate aggregate : aggregates) {
                found |= publish(aggregate);
            }
            if (aggregates.isEmpty() || !session.flushesAtCommit() || (round > 0 && !found)) {
                return;
            }
            flush.run();
        }
        throw new IllegalStateException("Aggregates keep registering events while their transaction commits.");
    }

    private List<Aggregate> aggregates() {
        return session.managedEntities().stream()
                .flatMap(entity -> Aggregate.of(entity).stream())
                .toList();
    }

    private boolean publish(Aggregate aggregate) {
        List<Object> events = takeFrom(aggregate);
        if (events.stream().noneMatch(isWaybills)) {
            return false;
        }
        if (!session.flushesAtCommit()) {
            throw new IllegalStateException(
                    "An aggregate holds an event that was not published, and with the flush mode"
                            + " MANUAL its change may not have been written. Call the repository's save(), or detach it.");
        }
        session.published().addAll(events);
        events.forEach(this::publishInItsTenant);
        return true;
    }

    private void publishInItsTenant(Object event) {
        String current = tenants.get();
        String tenant = noted.getOrDefault(event, beganIn == null ? current : beganIn);
        if (Objects.equals(tenant, current)) {
            publisher.publishEvent(event);
            return;
        }
        tenants.set(tenant);
        try {
            publisher.publishEvent(event);
        } finally {
            tenants.set(current);
        }
    }

    /** It leaves alone an aggregate that has nothing for Waybill. */
    private List<Object> takeFrom(Aggregate aggregate) {
        List<Object> events = aggregate.events();
        if (events.stream().noneMatch(isWaybills)) {
            return List.of();
        }
        aggregate.clearEvents();
        Set<Object> kept = Collections.newSetFromMap(new IdentityHashMap<>());
        kept.addAll(aggregate.events());
        if (kept.isEmpty()) {
            return events;
        }
        // It never forgets, so a save() may have published some. One that it makes anew at each call stands for a
        // save().
        return events.stream()
                .filter(event -> kept.contains(event) && !session.published().contains(event))
                .toList();
    }
}
