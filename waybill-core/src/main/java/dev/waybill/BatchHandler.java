package dev.waybill;

import java.util.List;

/** A transactional listener's code for many events at once. */
@FunctionalInterface
public interface BatchHandler<T> {

    /**
     * Applies the events, of which there is at least one, in order. If it throws, its work is rolled back and it is
     * called with each event alone, so that only the guilty one spends an attempt.
     */
    void handle(List<Event<T>> events, Transaction tx) throws Exception;
}
