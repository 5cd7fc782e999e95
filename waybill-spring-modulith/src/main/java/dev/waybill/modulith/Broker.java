package dev.waybill.modulith;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A send through one of the application's templates, in two halves: before the commit, and after it. */
interface Broker {

    /** The header that is the same on each repeat of a message. */
    String ID_HEADER = "waybill-id";

    /** Converts the payload as the template would. It needs no broker. */
    StoredMessage convert(String target, @Nullable String key, Object payload, Map<String, Object> headers);

    /** Returns once the broker has confirmed the message. An interrupt ends the wait. */
    void send(StoredMessage message, String id) throws Exception;

    /** What a failure of {@link #send} means, as an exception that an external listener may throw. */
    RuntimeException explain(Exception failure, StoredMessage message);

    default void close() {}
}
