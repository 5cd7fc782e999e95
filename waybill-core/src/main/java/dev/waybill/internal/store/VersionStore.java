package dev.waybill.internal.store;

import dev.waybill.EventSummary;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The senders' versions that inboxes have had, and the messages that they dropped as stale. */
public interface VersionStore {

    /** Locks the keys in the order given. It leaves out those that are new, which must then be saved. */
    Map<VersionKey, Latest> lock(Connection connection, List<VersionKey> keys) throws SQLException;

    void save(Connection connection, Map<VersionKey, Latest> keys) throws SQLException;

    /** The time of an incoming event, or how far the log is pruned if the event is gone. */
    Optional<Instant> timeOf(Connection connection, String source, String key, long version) throws SQLException;

    void recordDrops(Connection connection, List<Drop> drops) throws SQLException;

    /** Newest first. */
    List<Drop> drops(Connection connection, InboxStore.By by, String value, int limit) throws SQLException;

    void removeDrops(Connection connection, String key) throws SQLException;

    /** The consumer stands for an inbox and a source. */
    record VersionKey(String consumer, String key) {}

    /**
     * The newest that an inbox has had of a key.
     *
     * @param time the latest of its messages' times, or null if the version was stored without one
     * @param restartedAt the time of the message with which the sender's versions last started again
     */
    record Latest(
            long version, @Nullable Instant time, @Nullable Instant restartedAt) {}

    /** A message that was dropped. */
    record Drop(String inbox, EventSummary message, Instant at, String reason) {}
}
