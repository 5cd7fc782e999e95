package dev.waybill.spi;

import dev.waybill.Event;
import java.util.List;
import java.util.Map;

/**
 * Watches a node, for metrics and traces, and carries context from a publisher to its listeners. It is called on the
 * threads that do the work, so it must be quick. Payloads are as they are stored, with sensitive fields sealed.
 *
 * <p>What {@link #headers}, {@link #entering} or {@link #calling} throws fails the publish or the attempt, since a listener must not run
 * without its tenant. What the other methods throw is logged.
 */
public interface Observer {

    /** A header that lists, with commas, which of an event's other headers are trace baggage. Webhooks leave them out. */
    String BAGGAGE_FIELDS = "baggage-fields";

    /** Headers to add to an event, called on its publisher's thread. The event's own headers win. */
    default Map<String, String> headers(String type) {
        return Map.of();
    }

    /**
     * The headers that {@link #entering} acts on. It is asked once. Events that differ in one of them never share a
     * transaction.
     */
    default List<String> contextHeaders() {
        return List.of();
    }

    /**
     * A listener is about to get this event, or a group that begins with it, and has neither a connection nor a transaction
     * yet. It is called only if there are {@link #contextHeaders}.
     */
    default Scope entering(Event<byte[]> event) {
        return () -> {};
    }

    /** An event was written in a transaction, which may yet roll back. Those from inboxes are left out. */
    default void published(String type) {}

    /**
     * A listener is about to be called on this thread, with one event or a batch. A webhook is a listener; a relay to a
     * broker is not.
     */
    default Scope calling(String subscription, List<Event<byte[]>> events) {
        return () -> {};
    }

    /** A transactional listener's effect has committed, an external one has returned, or a broker has confirmed. */
    default void delivered(String subscription, Event<byte[]> event) {}

    /** A claim has stopped a repeat, for a listener or an inbox of this name. */
    default void duplicate(String name) {}

    /** An attempt has failed, and there will be another. */
    default void retrying(String subscription) {}

    /** An event has become FAILED. */
    default void failed(String subscription) {}

    /** One call of a listener. It is closed on the thread that opened it. */
    @FunctionalInterface
    interface Scope extends AutoCloseable {

        /** The listener threw. If it had sensitive values, this is a stand-in that does not quote them. */
        default void threw(Throwable error) {}

        @Override
        void close();
    }
}
