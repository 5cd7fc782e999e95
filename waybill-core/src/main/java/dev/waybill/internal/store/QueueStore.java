package dev.waybill.internal.store;

import dev.waybill.internal.store.InboxStore.Identity;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The set-aside messages of each inbox, source and key, as queues. Nothing here reads a body. */
public interface QueueStore {

    /** The place of a message that is in no queue. */
    long NO_PLACE = 0;

    /** The first and the last entry of each of these queues that has any, in no order. One may be both. */
    List<Entry> ends(Connection connection, List<QueueKey> queues) throws SQLException;

    /** In order. */
    List<Entry> front(Connection connection, QueueKey queue, int limit) throws SQLException;

    /** The entries of any queue that have one of these event ids. */
    List<Entry> withEventIds(Connection connection, List<String> eventIds) throws SQLException;

    /** Newest first, whether or not they are in a queue. It leaves out messages without an id. */
    List<Entry> search(Connection connection, InboxStore.By by, String value, int limit) throws SQLException;

    /** The queues whose first entry is only waiting. */
    List<QueueKey> unblocked(Connection connection) throws SQLException;

    Optional<Entry> lock(Connection connection, long id) throws SQLException;

    /** Locks in the order of the ids, and returns whether all of them are still in a queue. */
    boolean lockQueued(Connection connection, List<Long> ids) throws SQLException;

    /** The message stays set aside, and no longer holds its key. False if it did not. */
    boolean unqueue(Connection connection, long id) throws SQLException;

    void setCause(Connection connection, long id, Cause cause, String reason) throws SQLException;

    /** Why a message is set aside. The names are stored. */
    enum Cause {
        REFUSED,
        /** Its id is another event's. */
        KNOWN_ID,
        /** Only for an earlier message of its key. */
        WAITING
    }

    /** What names a queue. */
    record QueueKey(String inbox, String source, String key) {}

    /** As much as could be read of a message. */
    record Label(
            String inbox,
            String source,
            @Nullable String eventId,
            @Nullable String type,
            @Nullable String key,
            @Nullable Long version,
            @Nullable Instant time) {

        public @Nullable QueueKey queue() {
            return key == null ? null : new QueueKey(inbox, source, key);
        }

        public @Nullable Identity identity() {
            return eventId == null ? null : new Identity(source, eventId);
        }
    }

    /** A set-aside message. A queue's order is by place, and then by id. */
    record Entry(long id, Label label, Cause cause, long place, String reason, Instant receivedAt, int bodyBytes) {}
}
