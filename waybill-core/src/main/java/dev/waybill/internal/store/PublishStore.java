package dev.waybill.internal.store;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What runs in the application's own transaction, at its isolation level. */
public interface PublishStore {

    /**
     * Writes the events in order, or schedules them. Returns nothing, with nothing written, if the transaction is read-only
     * or the sealed types have a later revision than an event's. An event takes the place of a scheduled one that waits
     * under its id. No two of these may have one id.
     *
     * @throws IllegalArgumentException with nothing written, if an id has gone out with another type or key
     */
    Optional<Appended> append(Connection connection, List<OutgoingEvent> events) throws SQLException;

    /** If an event waits under the id, it is removed, and a claim of {@link #cancellationOf} records when. */
    boolean cancel(Connection connection, String source, String id) throws SQLException;

    /**
     * The consumer whose claim records a cancellation, which is so pruned and removed like any claim. It has the id in
     * its name because a trace knows no source, and on MySQL the claims' key has the source before the id.
     */
    static String cancellationOf(String id) {
        return "cancelled:" + id;
    }

    /** Returns the transaction's ticket, or nothing if no event waits under the id. */
    OptionalLong reschedule(Connection connection, String source, String id, Instant due) throws SQLException;

    /** Commits, and throws if an earlier error has doomed the transaction. */
    default void commit(Connection connection) throws SQLException {
        connection.commit();
    }

    /** Whether this answer to a commit proves that nothing was committed. Any other leaves it in doubt. */
    boolean isRefusal(SQLException error);

    /** Whether the transaction is still open after an error, and can only be rolled back. */
    default boolean isAborted(Connection connection) {
        return false;
    }

    /** Whether {@link #commitWith} takes this event. */
    default boolean canCommitWith(Connection connection, OutgoingEvent event) throws SQLException {
        return false;
    }

    /** Tries to write the event and to commit, in one round trip. What it does not reach is left to the caller. */
    default Reached commitWith(Connection connection, OutgoingEvent event) throws SQLException {
        throw new UnsupportedOperationException();
    }

    /**
     * Adds to a count that starts at 0 in each transaction and that a rollback to a savepoint undoes. Returns the count
     * as it was before.
     *
     * @param name null in a listener's transaction, and otherwise one that no other transaction uses
     */
    int tally(Connection connection, @Nullable String name, int more) throws SQLException;

    /** Returns that count, and leaves nothing of it. */
    int endTally(Connection connection, String name) throws SQLException;

    /** Equal for two connections only if they lead to one transaction, whatever wraps them. */
    String nameOfTransaction(Connection connection) throws SQLException;

    boolean claim(Connection connection, String consumer, String source, String id) throws SQLException;

    boolean acceptIfNewer(Connection connection, String consumer, String key, long version) throws SQLException;

    /** Adds entries to the blind index, or starts their retention anew. */
    void index(Connection connection, List<IndexRow> rows) throws SQLException;

    /** For one transaction. A listener's runs under limits that Waybill has set in its session. */
    SessionSettings settingsOf(Connection connection, boolean listener);

    /** Whether users' SQL must be refused, because nothing in the server would keep it from ending the transaction. */
    default boolean wouldEndTransaction(String sql) {
        return false;
    }

    /** Whether the server has rolled the transaction back, and would let the next statement begin another. */
    default boolean hasUndoneTransaction(SQLException error) {
        return false;
    }

    /**
     * What an append has done.
     *
     * @param ticket by which {@link LogStore} can tell when the transaction has ended
     * @param repeat whether it was given a single event, and left that out as a repeat
     */
    record Appended(long ticket, boolean repeat) {}

    /** How far {@link #commitWith} got. Short of the commit, the transaction is open and sound. */
    enum Reached {
        NOTHING,
        WRITTEN,
        COMMITTED
    }
}
