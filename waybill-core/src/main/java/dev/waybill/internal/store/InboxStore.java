package dev.waybill.internal.store;

import dev.waybill.SetAside;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Incoming messages. Their events are written through {@link PublishStore}. */
public interface InboxStore {

    /** Commits, unless the work throws. Runs it in a READ COMMITTED transaction that a frozen client cannot keep. */
    <T> T inTransaction(Connection connection, Work<T> work) throws SQLException;

    InboxClaimStore claims();

    VersionStore versions();

    QueueStore queues();

    /** Returns the message's id. */
    long setAside(Connection connection, Kept message, QueueStore.Label label, QueueStore.Cause cause, long place)
            throws SQLException;

    /** Oldest first, for one inbox or for all. */
    List<SetAside> list(Connection connection, @Nullable String inbox, long after, int limit) throws SQLException;

    Optional<Kept> find(Connection connection, long id) throws SQLException;

    /** In the order of the ids, which must all be there. */
    List<Kept> findAll(Connection connection, List<Long> ids) throws SQLException;

    /** Overwrites a set-aside message's envelope and body. */
    void replace(Connection connection, long id, Kept message) throws SQLException;

    /** Removes messages that were set aside. */
    void remove(Connection connection, List<Long> ids) throws SQLException;

    OptionalLong checkpoint(Connection connection, String consumer, String key) throws SQLException;

    void saveCheckpoint(Connection connection, String consumer, String key, long position) throws SQLException;

    /** Records an operator's action, with an inbox in place of a subscription. */
    void recordAction(Connection connection, String actor, String action, String inbox, String detail, String reason)
            throws SQLException;

    /** What a transaction does. */
    interface Work<T> {
        T run(Start start) throws SQLException;
    }

    /**
     * How things stood when a transaction began.
     *
     * @param oldest the database's time less the claim retention
     */
    record Start(Instant now, Instant oldest, boolean anySetAside) {}

    /** What a trace looks messages up by. */
    enum By {
        ID,
        KEY
    }

    /** What tells a message from all others. */
    record Identity(String source, String id) {}

    /**
     * A message that is set aside.
     *
     * @param envelope all but the body, as ASCII text of less than 1 MiB
     * @param bodyBytes the size of the body before any cut
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and a copy of each body would be waste.
    record Kept(String inbox, String reason, String envelope, byte[] body, int bodyBytes, boolean cut) {}
}
