package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Pruning by the stored retention, a batch at a time. Every call commits. An empty answer means that another node is
 * pruning or changing subscriptions.
 */
public interface PruneStore {

    /** Goes on after a position, or after the last one pruned. It keeps what a cursor or a pending row needs. */
    Optional<Batch<Long>> log(Connection connection, @Nullable Long after, int limit) throws SQLException;

    /**
     * Goes on from a time, or from the start. It keeps the claims of events that are in the log, and records bounds on
     * the inboxes' claims that it removes.
     */
    Optional<Batch<Instant>> claims(Connection connection, @Nullable Instant from, int limit) throws SQLException;

    /** Blind index entries past the log's retention. Those whose events are still stored are put off for an hour. */
    Batch<Long> indexEntries(Connection connection, int limit) throws SQLException;

    /**
     * What one call did.
     *
     * @param reached where to go on from, or null if it got nowhere
     */
    record Batch<P>(int removed, @Nullable P reached, boolean more) {}
}
