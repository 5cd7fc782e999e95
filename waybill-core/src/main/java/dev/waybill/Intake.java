package dev.waybill;

import java.util.Collections;
import java.util.List;

/** The door of an {@link Inbox}. It is safe to share between threads. */
public interface Intake {

    /** What became of a message. Each of them means that it may be acknowledged. */
    enum Outcome {
        /** It is now a local event. */
        STORED,
        /** Its source and id came before. */
        DUPLICATE,
        /** The inbox drops stale messages, and has had this version of its key or a later one. */
        STALE,
        /** It is kept, because it needs a person or because an earlier message of its key does. */
        SET_ASIDE
    }

    /**
     * Takes the messages in one transaction, in order, and returns after its commit. Nothing in a message makes it throw,
     * unless it has sensitive values in the clear and the node has no keys.
     *
     * @return one outcome for each message, in the same order
     * @throws WaybillException if the database fails or the node is closed. Acknowledge nothing, and offer the messages
     *     again.
     */
    List<Outcome> accept(List<IncomingMessage> messages);

    default Outcome accept(IncomingMessage message) {
        return accept(Collections.singletonList(message)).get(0);
    }
}
