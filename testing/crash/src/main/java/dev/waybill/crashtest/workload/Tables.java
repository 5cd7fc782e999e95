package dev.waybill.crashtest.workload;

import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;

/** The workload's own tables. None has a constraint that would stop a repeat: the checker must get to see it. */
public final class Tables {

    static final int TURNSTILES = 8;

    private Tables() {}

    public static void create(TestDatabase database) {
        String serial = isPostgres(database.url()) ? "BIGSERIAL" : "BIGINT AUTO_INCREMENT";
        String entry = "n " + serial + " PRIMARY KEY, id VARCHAR(60), account VARCHAR(40), amount BIGINT, at_ms BIGINT";
        database.execute("CREATE TABLE published (" + entry + ", owed_to VARCHAR(60))");
        database.execute("CREATE TABLE applied (" + entry + ", consumer VARCHAR(10))");
        database.execute("CREATE TABLE balance (consumer VARCHAR(10), account VARCHAR(40), amount BIGINT,"
                + " PRIMARY KEY (consumer, account))");
        database.execute("CREATE TABLE turnstile (id INT PRIMARY KEY)");
        for (int id = 0; id < TURNSTILES; id++) {
            database.execute("INSERT INTO turnstile VALUES (?)", id);
        }
    }

    /** Waits for the publishers that have passed. No other commits until this transaction ends. */
    public static void closeTurnstiles(Connection connection) throws SQLException {
        for (int id = 0; id < TURNSTILES; id++) {
            Jdbc.execute(connection, "SELECT id FROM turnstile WHERE id = ? FOR UPDATE", id);
        }
    }

    static boolean isPostgres(String url) {
        return url.startsWith("jdbc:postgresql:");
    }

    /** One statement for all the rows, which are numbered in this order. */
    static void insert(Connection connection, String into, List<List<Object>> rows, String suffix) throws SQLException {
        String row = "(?" + ", ?".repeat(rows.get(0).size() - 1) + ")";
        Jdbc.execute(
                connection,
                "INSERT INTO " + into + " VALUES " + String.join(", ", Collections.nCopies(rows.size(), row)) + suffix,
                rows.stream().flatMap(List::stream).toArray());
    }
}
