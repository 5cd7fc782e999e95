package dev.waybill.bench;

import dev.waybill.cli.CommandFailure;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** The SQL that differs between databases. Each has its own whole statements. */
interface Dialect {

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> new PostgresDialect();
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

    List<String> dropSchema(String schema);

    /** The payments and the journal. The journal has no unique key, so that a repeat shows. */
    List<String> createTables();

    /** Inserts the payments into the journal with one statement. */
    void postAll(Connection connection, List<Payment> payments) throws SQLException;

    /** Publishes the type, key and payload that are its parameters. */
    String publish();

    /** The seconds from the first row of one table to the last of another. */
    String seconds(String from, String to);

    /** A percentile of the milliseconds from a payment to its journal row, for a range of ids. */
    String latency(double percentile, long fromId, long toId);

    /** Appends events to the log, each with the first subscription's claim. */
    void plantLog(Arena arena, int events) throws SQLException;

    /** Moves two subscriptions to the end of the log, and gives the second FAILED events with others behind them. */
    List<String> plantFailures(int failed);

    String failAgain();

    /** Leaves no reason to keep anything in the log. */
    List<String> expireAll();
}
