package dev.waybill.internal.store;

import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reading the log as a history, along its primary key and its indexes on id and key. */
public interface HistoryStore {

    Extent extent(Connection connection) throws SQLException;

    /** When the events at these positions were sequenced. Those that are gone are left out. */
    Map<Long, Instant> sequencedAt(Connection connection, Collection<Long> positions) throws SQLException;

    /** The position of the nth event that the search would look at, from 1, whether or not its type and time match. */
    Optional<Long> nth(Connection connection, EventSearch search, long low, long high, int n) throws SQLException;

    /** A page of the events from one position to another that match the search. */
    List<EventSummary> find(Connection connection, EventSearch search, long low, long high) throws SQLException;

    /** The position of the hindmost cursor, if there is a subscription. */
    Optional<Long> hindmost(Connection connection) throws SQLException;

    /** How many events up to a position are pending in some subscription. It counts no further than the bound. */
    long pendingThrough(Connection connection, long position, int bound) throws SQLException;

    /** How many events the log has up to a position. It counts no further than the bound. */
    long eventsThrough(Connection connection, long position, int bound) throws SQLException;

    /** Past {@code prunedThrough} the positions have no gaps and their times rise. Up to it, pending events linger. */
    record Extent(
            Instant now,
            long head,
            long prunedThrough,
            @Nullable Instant prunedUntil,
            Duration retention) {}
}
