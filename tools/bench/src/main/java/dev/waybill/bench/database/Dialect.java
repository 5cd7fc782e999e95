package dev.waybill.bench.database;

import dev.waybill.cli.CommandFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The SQL that differs between databases. Each has its own whole statements. */
public interface Dialect {

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> PostgresDialect.withCommitTimes(connection);
            case "MySQL", "MariaDB" -> new MySqlDialect();
            default ->
                throw CommandFailure.usage(
                        "The database is " + product + ". The benchmark runs on PostgreSQL, MySQL and MariaDB.");
        };
    }

    /** Where the times come from, as a sentence. */
    String clock();

    /** Makes an empty schema whose name ends like this, and returns the name. */
    String createSchema(Connection connection, String name) throws SQLException;

    String enterSchema(String schema);

    /** For a contender's connections: enters the schema, and guards against plans made while the tables were empty. */
    String session(String schema);

    /** The name and value of each setting that decides what a commit costs. */
    String settings();

    /** How many bytes the server has ever written to its WAL or redo log. */
    long loggedBytes(Arena arena) throws SQLException;

    /** A count that changes whenever autovacuum has worked on a table of this database. */
    long autovacuums(Arena arena) throws SQLException;

    List<String> dropSchema(String schema);

    /** The payments, the journal and the balances. The journal takes an id twice, so that a repeat shows. */
    List<String> createTables();

    /** Cleans up and flushes after many events were sequenced, which would otherwise stall commits later. */
    List<String> vacuum();

    /** Publishes the type, key and payload that are its parameters. */
    String publish();

    /** The seconds from the first row of one table that meets the condition to the last row of another. */
    String seconds(String from, String condition, String to);

    /** A percentile of the milliseconds from a payment to its journal row, for a range of ids. */
    String latency(double percentile, long fromId, long toId);

    /** Appends events to the log, each with the first subscription's claim. */
    void plantLog(Arena arena, int events) throws SQLException;

    /** Puts payments of the usual shape in the outbox. The mark ends their source and keys. */
    void plantPayments(Arena arena, int firstId, int events, String mark) throws SQLException;

    /** Moves two subscriptions to the end of the log, and gives the second FAILED events with others behind them. */
    List<String> plantFailures(int failed);

    String failAgain();

    /** Leaves no reason to keep anything in the log. */
    List<String> expireAll();
}
