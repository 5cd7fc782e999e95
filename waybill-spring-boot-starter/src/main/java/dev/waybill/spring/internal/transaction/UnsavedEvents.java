package dev.waybill.spring.internal.transaction;

import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.springframework.context.ApplicationEventPublisher;

/**
 * The events that managed aggregates still hold when their transaction commits. JPA writes such an aggregate's changes
 * without a {@code save()}, but Spring Data publishes its events only from one. So this does what that call would have.
 */
record UnsavedEvents(Predicate<Object> isWaybills, ApplicationEventPublisher publisher) {

    private static final int MAX_ROUNDS = 100;

    /** Spring's listeners and a flush's callbacks may register more, and the flush forgets entities that it deletes. */
    void publish(JpaSession session, Runnable flush) {
        for (int round = 0; round < MAX_ROUNDS; round++) {
            List<Aggregate> aggregates = session.managedEntities().stream()
                    .flatMap(entity -> Aggregate.of(entity).stream())
                    .toList();
            boolean found = false;
            for (Aggregate aggregate : aggregates) {
                found |= publish(aggregate, session);
            }
            if (aggregates.isEmpty() || !session.flushesAtCommit() || (round > 0 && !found)) {
                return;
            }
            flush.run();
        }
        throw new IllegalStateException("Aggregates keep registering events while their transaction commits.");
    }

    private boolean publish(Aggregate aggregate, JpaSession session) {
        List<Object> events = takeFrom(aggregate, session);
        if (events.stream().noneMatch(isWaybills)) {
            return false;
        }
        if (!session.flushesAtCommit()) {
            throw new IllegalStateException(
                    "An aggregate holds an event that was not published, and with the flush mode"
                            + " MANUAL its change may not have been written. Call the repository's save(), or detach it.");
        }
        session.published().addAll(events);
        events.forEach(publisher::publishEvent);
        return true;
    }

    /** It leaves alone an aggregate that has nothing for Waybill. */
    private List<Object> takeFrom(Aggregate aggregate, JpaSession session) {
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
