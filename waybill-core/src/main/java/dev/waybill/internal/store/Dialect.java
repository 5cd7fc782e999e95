package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the shared statements need from a kind of database. */
public interface Dialect {

    /** How long a frozen node keeps the locks of a short transaction, and how long one waits for a lock. */
    Duration SHORT = Duration.ofSeconds(10);

    /**
     * Fits a constant text to the installation's names, and spells out each {@link dev.waybill.internal.store.jdbc.Phrase}.
     * A {@link Duration} among the values goes as microseconds.
     */
    Query sql(String text, @Nullable Object... values);

    /**
     * Commits, unless the work throws. Runs it at READ COMMITTED, in a transaction that the server ends if its client
     * is silent for too long.
     */
    <T> T transaction(Connection connection, Duration silence, Duration lockWait, Work<T> work) throws SQLException;

    default <T> T transaction(Connection connection, Work<T> work) throws SQLException {
        return transaction(connection, SHORT, SHORT, work);
    }

    /** Begins a read-only transaction with one snapshot. */
    void beginSnapshot(Connection connection) throws SQLException;

    /** Waits for a lock that lasts as long as the transaction. */
    void lock(Connection connection, Lock lock) throws SQLException;

    /** The rows of a table whose primary key begins with this column and one of the numbers. No other row gets locked. */
    Lookup lookUp(String table, String column, List<Long> numbers);

    /** An assignment to a stored length of time. */
    Sql setLength(String column, Duration length);

    /** The assignments that give an event another payload. */
    Sql setPayload(byte[] payload);

    /** A type pattern as the database's routines read it. */
    String like(String pattern);

    /** The size of each of these tables, by its name without the prefix. */
    Map<String, Long> tableBytes(Connection connection, List<String> tables) throws SQLException;

    /** How many bytes of values one statement can carry. */
    default long roomForValues() {
        return Long.MAX_VALUE;
    }

    /** Whether a plain read in the connection's transaction locks nothing, and sees only what is committed. */
    default boolean readsPlainly(Connection connection) throws SQLException {
        return true;
    }

    /** Whether the connection's transaction may end a query with {@code {share}}. */
    default boolean mayLockRows(Connection connection) throws SQLException {
        return true;
    }

    Store.Fault classify(SQLException error);

    /** What a transaction does. */
    interface Work<T> {
        T run() throws SQLException;
    }

    /** What one transaction at a time may change. */
    enum Lock {
        /** The subscriptions. Pruning takes it too, since registration and replay move cursors back. */
        REGISTRY,
        SEALED_TYPES
    }

    /**
     * Some rows, as parts of a statement.
     *
     * @param table follows FROM or UPDATE
     * @param delete begins a statement that removes them
     */
    record Lookup(Sql table, Sql condition, Sql delete) {}
}
