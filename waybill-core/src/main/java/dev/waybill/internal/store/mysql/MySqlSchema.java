package dev.waybill.internal.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.SetupException;
import dev.waybill.internal.store.Inventory;
import dev.waybill.internal.store.SchemaStore;
import dev.waybill.internal.store.TableNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;

record MySqlSchema(Namespace namespace, Server server, Transactions transactions) implements SchemaStore {
    private static final int SILENCE_SECONDS = 30;
    private static final int LOCK_WAIT_SECONDS = 24 * 3600;

    /** Headers of 16 KiB can take six times that as JSON. */
    private static final int HEADER_BYTES = 128 << 10;

    private static final String TABLES = "SELECT table_name FROM information_schema.tables WHERE table_schema = ?";
    private static final String PROCEDURES =
            "SELECT routine_name FROM information_schema.routines WHERE routine_schema = ?";

    @Override
    public String location() {
        return "database " + namespace.database() + " with prefix " + namespace.prefix();
    }

    @Override
    public TableNames names() {
        return new TableNames(namespace.database(), namespace.prefix());
    }

    @Override
    public String neededGrants() {
        return "SELECT, INSERT, UPDATE, DELETE and EXECUTE on the database";
    }

    @Override
    public String script(int installed, int target) {
        return IntStream.rangeClosed(installed + 1, target)
                .mapToObj(scripts()::printed)
                .collect(joining("\n"));
    }

    /** A dump leaves procedures out unless it is told otherwise. */
    @Override
    public String repairScript(Inventory lost) {
        List<String> statements = scripts().procedures(lost.routines());
        return statements.isEmpty() ? "" : Scripts.printed("Waybill's lost procedures", statements);
    }

    @Override
    public Inventory lost(Connection connection, int number) throws SQLException {
        Inventory expected = scripts().inventory(number);
        Inventory lost = new Inventory(
                absent(connection, expected.tables(), TABLES, "SELECT 1 FROM `%s`.%s WHERE FALSE"),
                absent(connection, expected.routines(), PROCEDURES, "CALL `%s`.%s(" + "0, ".repeat(99) + "0)"));
        connection.commit();
        return lost;
    }

    /** The catalog hides what the user may not use, so what it lacks is tried, in a way that cannot do anything. */
    private Set<String> absent(Connection connection, Set<String> expected, String catalog, String trial)
            throws SQLException {
        Set<String> unlisted = new TreeSet<>(expected);
        Sql.of(catalog, namespace.databaseAsText())
                .all(connection, row -> row.getString(1))
                .forEach(unlisted::remove);
        Set<String> absent = new TreeSet<>();
        for (String name : unlisted) {
            try {
                Sql.of(String.format(trial, namespace.database(), name)).execute(connection);
            } catch (SQLException e) {
                if (!Errors.isNoSuchObject(e)) {
                    throw e;
                }
                absent.add(name);
            }
        }
        return absent;
    }

    @Override
    public Version version(Connection connection) throws SQLException {
        boolean installed = Sql.of(
                        "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                        namespace.databaseAsText(),
                        new Sql.Ascii(namespace.prefix() + "migration"))
                .findsAny(connection);
        Version version = installed
                ? namespace
                        .sql("SELECT MAX(version), MAX(oldest_code) FROM waybill_migration")
                        .one(connection, row -> new Version(row.getInt(1), row.getInt(2)))
                : new Version(0, 0);
        connection.commit();
        return version;
    }

    /** The lock is a named one, since DDL commits. It goes with the session of a node that dies or falls silent. */
    @Override
    public int migrate(Connection connection, int target) throws SQLException {
        Sql.Ascii lock =
                new Sql.Ascii("waybill " + UUID.nameUUIDFromBytes(location().getBytes(UTF_8)));
        long waitTimeout = Sql.of("SELECT @@session.wait_timeout").number(connection);
        Sql.of(Scripts.BEFORE + ", wait_timeout = " + SILENCE_SECONDS).execute(connection);
        try (Restoration restoration = () -> {
            connection.rollback();
            Sql.of(Scripts.AFTER + ", wait_timeout = " + waitTimeout).execute(connection);
            Sql.of("DO RELEASE_LOCK(?)", lock).execute(connection);
        }) {
            if (Sql.of("SELECT GET_LOCK(?, ?)", lock, LOCK_WAIT_SECONDS).number(connection) != 1) {
                throw new SQLException("Another node is migrating, and has not finished.");
            }
            int installed = version(connection).installed();
            if (installed == 0) {
                createDatabase(connection);
            }
            for (int number = installed + 1; number <= target; number++) {
                run(connection, scripts().statements(number));
            }
            if (installed <= target) {
                run(connection, scripts().procedures(lost(connection, target).routines()));
            }
            return Math.max(0, target - installed);
        }
    }

    /** IF NOT EXISTS alone would need the right to create databases even when this one exists. */
    private void createDatabase(Connection connection) throws SQLException {
        if (!Sql.of("SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", namespace.databaseAsText())
                .findsAny(connection)) {
            run(connection, List.of("CREATE DATABASE IF NOT EXISTS `" + namespace.database() + "`"));
        }
    }

    private void run(Connection connection, List<String> statements) throws SQLException {
        for (String sql : statements) {
            // Some releases before 11.4.2 have snapshot isolation too, which a version comment cannot tell.
            LockRetry.FOR_A_MINUTE.execute(
                    connection, server.hasSnapshotIsolation() ? sql.replace("/*M!110402 ", "/*M! ") : sql);
        }
    }

    private Scripts scripts() {
        return new Scripts(namespace);
    }

    @Override
    public Installation installation(Connection connection) throws SQLException {
        Installation stored = namespace
                .sql("""
                        SELECT source, max_payload_bytes, log_retention_ms, claim_retention_ms
                        FROM waybill_publisher_settings, waybill_installation""")
                .one(
                        connection,
                        row -> new Installation(
                                Columns.text(row, 1),
                                row.getInt(2),
                                Duration.ofMillis(row.getLong(3)),
                                Duration.ofMillis(row.getLong(4))));
        connection.commit();
        return stored;
    }

    @Override
    public void setLimits(Connection connection, Installation changed) throws SQLException {
        Sql update = namespace.sql(
                """
                UPDATE waybill_publisher_settings, waybill_installation
                SET max_payload_bytes = ?, log_retention_ms = ?, claim_retention_ms = ?""",
                changed.maxPayloadBytes(),
                changed.logRetention().toMillis(),
                changed.claimRetention().toMillis());
        transactions.run(connection, () -> update.execute(connection));
    }

    /** A statement that is too large would cost the application its connection. */
    @Override
    public void requireRoomFor(int payloadBytes) {
        long needed = (long) payloadBytes + HEADER_BYTES + Batches.ROW_BYTES;
        if (needed > server.roomForValues()) {
            throw new SetupException("Payloads of up to " + payloadBytes + " bytes need a max_allowed_packet of "
                    + (2 * needed / (1 << 20) + 1) + "M, and the server's is " + server.maxPacketBytes()
                    + " bytes. Raise it, or lower maxPayloadBytes.");
        }
    }

    private interface Restoration extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }
}
