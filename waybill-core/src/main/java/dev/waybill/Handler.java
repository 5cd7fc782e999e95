package dev.waybill;

/** A transactional listener's code for one event. */
@FunctionalInterface
public interface Handler<T> {

    /**
     * Applies the event. What it writes through {@code tx} commits exactly once; anything else it does may be repeated.
     * If it throws, its work is rolled back and tried again later, unless it throws {@link PermanentFailure}.
     */
    void handle(Event<T> event, Transaction tx) throws Exception;
}
