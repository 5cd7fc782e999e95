package dev.waybill.internal.store;

import dev.waybill.SetAside;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Incoming messages. Their events are written through {@link PublishStore}. */
public interface InboxStore {

    /** Commits, unless the work throws. Runs it in a READ COMMITTED transaction that a frozen client cannot keep. */
    <T> T inTransaction(Connection connection, Work<T> work) throws SQLException;

    /**
     * Claims for all inboxes together, in the order given, and waits for transactions that are claiming the same.
     *
     * @param messages at least one, all different
     * @return those that were not claimed before
     */
    Set<Identity> claim(Connection connection, List<Identity> messages) throws SQLException;

    void setAside(Connection connection, Kept message) throws SQLException;

    /** Oldest first, for one inbox or for all. */
    List<SetAside> list(Connection connection, @Nullable String inbox, long after, int limit) throws SQLException;

    Optional<Kept> find(Connection connection, long id) throws SQLException;

    /** Removes a message that was set aside, and returns its inbox, unless it was already gone. */
    Optional<String> remove(Connection connection, long id) throws SQLException;

    OptionalLong checkpoint(Connection connection, String consumer, String key) throws SQLException;

    void saveCheckpoint(Connection connection, String consumer, String key, long position) throws SQLException;

    /** Records an operator's action, with an inbox in place of a subscription. */
    void recordAction(Connection connection, String actor, String action, String inbox, String detail, String reason)
            throws SQLException;

    /** Work that is given the database's time less the claim retention. */
    interface Work<T> {
        T run(Instant oldest) throws SQLException;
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
