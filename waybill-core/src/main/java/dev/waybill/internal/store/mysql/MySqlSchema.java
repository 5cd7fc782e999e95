package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.SetupException;
import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Inventory;
import dev.waybill.internal.store.SchemaStore;
import dev.waybill.internal.store.ShapeChecks;
import dev.waybill.internal.store.TableNames;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.mysql.MySqlDriver.Ascii;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;

record MySqlSchema(MySqlDialect db, Server server) implements SchemaStore {
    private static final int SILENCE_SECONDS = 30;
    private static final int LOCK_WAIT_SECONDS = 24 * 3600;

    /** Headers of 16 KiB can take six times that as JSON. */
    private static final int HEADER_BYTES = 128 << 10;

    private static final String TABLES = "SELECT table_name FROM information_schema.tables WHERE table_schema = ?";
    private static final String PROCEDURES =
            "SELECT routine_name FROM information_schema.routines WHERE routine_schema = ?";

    @Override
    public String location() {
        return "database " + db.database() + " with prefix " + db.prefix();
    }

    @Override
    public TableNames names() {
        return new TableNames(db.database(), db.prefix());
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
        query(catalog, db.databaseAsText())
                .all(connection, row -> row.getString(1))
                .forEach(unlisted::remove);
        Set<String> absent = new TreeSet<>();
        for (String name : unlisted) {
            try {
                query(String.format(trial, db.database(), name)).execute(connection);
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
        boolean installed = query(
                        "SELECT 1 FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                        db.databaseAsText(),
                        new Ascii(db.prefix() + "migration"))
                .findsAny(connection);
        Version version = installed
                ? db.sql("SELECT MAX(version), MAX(oldest_code) FROM waybill_migration")
                        .one(connection, row -> new Version(row.getInt(1), row.getInt(2)))
                : new Version(0, 0);
        connection.commit();
        return version;
    }

    /** The lock is a named one, since DDL commits. It goes with the session of a node that dies or falls silent. */
    @Override
    public int migrate(Connection connection, int target) throws SQLException {
        Ascii lock = new Ascii("waybill " + UUID.nameUUIDFromBytes(location().getBytes(UTF_8)));
        long waitTimeout = query("SELECT @@session.wait_timeout").number(connection);
        query(Scripts.BEFORE + ", wait_timeout = " + SILENCE_SECONDS).execute(connection);
        try (Restoration restoration = () -> {
            connection.rollback();
            query(Scripts.AFTER + ", wait_timeout = " + waitTimeout).execute(connection);
            query("DO RELEASE_LOCK(?)", lock).execute(connection);
        }) {
            if (query("SELECT GET_LOCK(?, ?)", lock, LOCK_WAIT_SECONDS).number(connection) != 1) {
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
        if (!query("SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", db.databaseAsText())
                .findsAny(connection)) {
            run(connection, List.of("CREATE DATABASE IF NOT EXISTS `" + db.database() + "`"));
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
        return new Scripts(db);
    }

    @Override
    public Installation installation(Connection connection) throws SQLException {
        Installation stored = db.sql("""
                SELECT source, max_payload_bytes, log_retention_ms, claim_retention_ms
                FROM waybill_publisher_settings, waybill_installation""").one(connection, Installation::read);
        connection.commit();
        return stored;
    }

    /** Statements name their database, so this is the same from every database of the server. */
    @Override
    public String identity(Connection connection) throws SQLException {
        return db.sql(
                        "SELECT source, {time applied_at} FROM waybill_publisher_settings, waybill_migration WHERE version = 1")
                .one(connection, row -> Columns.text(row, 1) + " " + row.getLong(2));
    }

    /** A driver can be set to call databases schemas. */
    @Override
    public String databaseOf(Connection connection) throws SQLException {
        String schema = connection.getSchema();
        return schema != null ? schema : String.valueOf(connection.getCatalog());
    }

    @Override
    public boolean isInAnother(Connection connection) throws SQLException {
        return query(
                        "SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_schema <> ? AND table_name = ?",
                        db.databaseAsText(),
                        new Ascii(db.prefix() + "migration"))
                .findsAny(connection);
    }

    @Override
    public void setLimits(Connection connection, Installation changed) throws SQLException {
        Query update = db.sql(
                """
                UPDATE waybill_publisher_settings, waybill_installation
                SET max_payload_bytes = ?, log_retention_ms = ?, claim_retention_ms = ?""",
                changed.maxPayloadBytes(),
                changed.logRetention().toMillis(),
                changed.claimRetention().toMillis());
        db.transaction(connection, () -> update.execute(connection));
    }

    @Override
    public ShapeChecks shapeChecks() {
        return new ShapeChecks("[*]", ".*");
    }

    @Override
    public List<Inconsistency> inconsistencies(Connection connection) throws SQLException {
        return db.sql("CALL waybill_inconsistencies()").all(connection, Inconsistency::read);
    }

    /** The application's user may not alter a table, so neither way sets a counter. */
    @Override
    public void mendSequence(Connection connection, Inconsistency behind) throws SQLException {
        if (behind.name().equals(db.prefix() + "outbox")) {
            // The rows are in order. They only lie below the mark, which may always start again.
            db.sql("UPDATE waybill_sequencer SET low_water = 0, next_low_water = 0, open_epochs = 0 WHERE id = 1")
                    .execute(connection);
        } else {
            // A row that is given its id raises the counter. No subscription can have the empty name.
            db.sql("""
                    INSERT INTO waybill_subscription (id, name, kind, wants_incoming, created_at)
                    VALUES (?, '', 'relay', FALSE, UTC_TIMESTAMP(6)) ON DUPLICATE KEY UPDATE id = id""", behind.reached()).execute(connection);
            db.sql("DELETE FROM waybill_subscription WHERE name = ''").execute(connection);
        }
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
