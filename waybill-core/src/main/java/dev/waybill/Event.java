package dev.waybill;

import dev.waybill.internal.event.TypeVersion;
import java.time.Instant;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An event as a listener gets it. */
public interface Event<T> {

    /** With the source and the tenant, the event's identity. It is the same on every attempt. */
    String id();

    String source();

    /** A dotted name, such as {@code sales.invoice.paid}. */
    String type();

    /**
     * The version of its type that it was published with: 1 unless the publisher said otherwise, or 0 if the publisher's
     * header is malformed. A typed {@link #payload} has been {@linkplain Upcaster upcast} from it.
     */
    default int typeVersion() {
        return TypeVersion.in(headers());
    }

    /** The first part of the type. */
    default String module() {
        int dot = type().indexOf('.');
        return dot < 0 ? type() : type().substring(0, dot);
    }

    /** What the event is ordered by, or null. */
    @Nullable
    String key();

    /** Whose event it is, or null. Its id and its key are unique only within that tenant. */
    default @Nullable String tenant() {
        return null;
    }

    /** The event's number among those of its key: 1, 2, 3 in commit order. It is 0 without a key. */
    long version();

    /** Whether it came in through an {@link Inbox}. Its {@link #version} then counts arrivals here. */
    default boolean incoming() {
        return false;
    }

    /** The version that the sender of an incoming event gave it, if any. */
    default OptionalLong senderVersion() {
        return OptionalLong.empty();
    }

    /** When it was published, by the database's clock, unless the publisher gave a time. */
    Instant time();

    Map<String, String> headers();

    String contentType();

    T payload();

    /** Which attempt this is, from 1. A run that is undone through no fault of the event does not count. */
    int attempt();
}
