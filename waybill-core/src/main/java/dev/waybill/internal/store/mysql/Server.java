package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.SetupException;
import dev.waybill.internal.store.jdbc.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * What the store must know about the server.
 *
 * @param hasSnapshotIsolation whether it is a MariaDB that can refuse to lock a row changed since the snapshot
 * @param timeoutUndoesAll whether a lock timeout rolls back the transaction, and not only its statement
 */
record Server(boolean mariaDb, boolean hasSnapshotIsolation, boolean timeoutUndoesAll, long maxPacketBytes) {
    /** For printing migrations, which suit every server. */
    static final Server UNKNOWN = new Server(false, false, false, Long.MAX_VALUE);

    /** More than any query without a LIMIT of its own returns. */
    private static final int MOST_ROWS = 100_000;

    static Server at(Connection connection) throws SQLException {
        Map<String, String> variables = new HashMap<>();
        query("""
                SHOW SESSION VARIABLES WHERE variable_name IN ('version', 'log_bin', 'binlog_format',
                    'max_allowed_packet', 'innodb_snapshot_isolation', 'innodb_rollback_on_timeout',
                    'sql_mode', 'sql_select_limit', 'completion_type')""")
                .all(connection, row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
        refuseHarmful(variables);
        return new Server(
                variables.getOrDefault("version", "").contains("MariaDB"),
                variables.containsKey("innodb_snapshot_isolation"),
                "ON".equals(variables.get("innodb_rollback_on_timeout")),
                Long.parseLong(Objects.requireNonNull(variables.get("max_allowed_packet"))));
    }

    /** These change what a statement means, and no statement can set them aside for itself on both servers. */
    private static void refuseHarmful(Map<String, String> variables) {
        if ("ON".equals(variables.get("log_bin")) && "STATEMENT".equals(variables.get("binlog_format"))) {
            throw new SetupException("The server's binlog_format is STATEMENT, which cannot record READ COMMITTED"
                    + " db. Set it to ROW.");
        }
        if (variables.getOrDefault("sql_mode", "").contains("EMPTY_STRING_IS_NULL")) {
            throw new SetupException("The session's sql_mode has EMPTY_STRING_IS_NULL, which would change what Waybill"
                    + " stores. Take it out.");
        }
        if (!variables.getOrDefault("completion_type", "NO_CHAIN").equals("NO_CHAIN")) {
            throw new SetupException("The session's completion_type is " + variables.get("completion_type")
                    + ", so a commit does more than end its transaction. Set it to NO_CHAIN.");
        }
        String rows = variables.get("sql_select_limit");
        if (rows != null && Double.parseDouble(rows) < MOST_ROWS) {
            throw new SetupException("The session's sql_select_limit is " + rows + ", which would cut Waybill's results"
                    + " short without an error. Raise it to " + MOST_ROWS + ", or leave it unset.");
        }
    }

    /** For a statement in the application's transaction that may lock rows which are newer than its snapshot. */
    Query onLatestRows(Query statement) {
        return hasSnapshotIsolation
                ? query("SET STATEMENT innodb_snapshot_isolation = OFF, sql_safe_updates = 0 FOR ?", statement)
                : statement;
    }

    /** How many bytes of values one statement can carry. Drivers may write each byte as two. */
    long roomForValues() {
        return maxPacketBytes / 2;
    }
}
