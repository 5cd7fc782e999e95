package dev.waybill.internal.store.mysql;

import dev.waybill.SetupException;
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

    static Server at(Connection connection) throws SQLException {
        Map<String, String> variables = new HashMap<>();
        Sql.of("""
                SHOW SESSION VARIABLES WHERE variable_name IN ('version', 'log_bin', 'binlog_format',
                    'max_allowed_packet', 'innodb_snapshot_isolation', 'innodb_rollback_on_timeout')""")
                .all(connection, row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(variable -> variables.put(variable.getKey(), variable.getValue()));
        if ("ON".equals(variables.get("log_bin")) && "STATEMENT".equals(variables.get("binlog_format"))) {
            throw new SetupException("The server's binlog_format is STATEMENT, which cannot record READ COMMITTED"
                    + " transactions. Set it to ROW.");
        }
        return new Server(
                variables.getOrDefault("version", "").contains("MariaDB"),
                variables.containsKey("innodb_snapshot_isolation"),
                "ON".equals(variables.get("innodb_rollback_on_timeout")),
                Long.parseLong(Objects.requireNonNull(variables.get("max_allowed_packet"))));
    }

    /** For a statement in the application's transaction that may lock rows which are newer than its snapshot. */
    Sql onLatestRows(Sql statement) {
        return hasSnapshotIsolation
                ? Sql.of("SET STATEMENT innodb_snapshot_isolation = OFF FOR ?", statement)
                : statement;
    }

    /** How many bytes of values one statement can carry. Drivers may write each byte as two. */
    long roomForValues() {
        return maxPacketBytes / 2;
    }
}
