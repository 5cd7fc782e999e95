package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.texts;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.internal.store.Inventory;
import dev.waybill.internal.store.SchemaStore;
import dev.waybill.internal.store.ShapeChecks;
import dev.waybill.internal.store.TableNames;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

final class PostgresSchema implements SchemaStore {

    /** Migration n is at index n - 1. A released one never changes. */
    private static final List<Migration> MIGRATIONS = List.of(
            new Migration(
                    1,
                    List.of(
                            "tables",
                            "append",
                            "publish",
                            "sequence",
                            "survey",
                            "read",
                            "deliver",
                            "attempts",
                            "leases",
                            "schedule",
                            "prune")),
            new Migration(
                    1,
                    List.of(
                            "claims",
                            "source",
                            "append",
                            "publish",
                            "webhooks",
                            "unfinished",
                            "inboxes",
                            "requests",
                            "tenants",
                            "sequence",
                            "read",
                            "deliver",
                            "lanes",
                            "poll",
                            "leases",
                            "endpoints",
                            "subjects",
                            "recurring",
                            "consistency",
                            "grants")));

    /** CREATE SCHEMA IF NOT EXISTS would need the right to create schemas even when this one exists. */
    private static final String CREATE_SCHEMA = """
            DO $$ BEGIN
                IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = '%1$s') THEN
                    CREATE SCHEMA "%1$s";
                END IF;
            EXCEPTION WHEN duplicate_schema OR unique_violation THEN NULL;
            END $$;
            """;

    /** Asks the catalog's table, because the session's cache may not know yet what the last lock holder created. */
    private static final Prepared INSTALLED = new Prepared("""
            SELECT true FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE n.nspname = ? AND c.relname = ? || 'migration'""");

    private static final Prepared LOST_TABLES = new Prepared("""
            SELECT unnest(?::text[]) EXCEPT
            SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace WHERE n.nspname = ?""");

    private static final Prepared LOST_FUNCTIONS = new Prepared("""
            SELECT unnest(?::text[]) EXCEPT
            SELECT proname FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE n.nspname = ?""");

    /** Every start asks for one, which takes a search of all the scripts. */
    private static final Map<Integer, Inventory> INVENTORIES = new ConcurrentHashMap<>();

    private record Migration(int oldestCode, List<String> files) {}

    private final PostgresDialect db;
    private final Prepared lock;
    private final Prepared version;
    private final Prepared installation;
    private final Prepared setLimits;

    PostgresSchema(PostgresDialect db) {
        this.db = db;
        lock = db.begin("""
                SET LOCAL idle_in_transaction_session_timeout = '30s'; SET LOCAL lock_timeout = 0;
                SET LOCAL statement_timeout = 0;
                SELECT pg_advisory_xact_lock(1463966000, ?)""");
        version = db.prepare("SELECT max(version), max(oldest_code) FROM waybill_migration");
        installation = db.committing("""
                SELECT source, max_payload_bytes, {millis log_retention}, {millis claim_retention} FROM waybill_installation""");
        setLimits = db.committing("""
                UPDATE waybill_installation
                SET max_payload_bytes = ?, log_retention = ? * interval '1 ms', claim_retention = ? * interval '1 ms'""");
    }

    @Override
    public String location() {
        return "schema " + db.schema() + " with prefix " + db.prefix();
    }

    @Override
    public String neededGrants() {
        return "USAGE on the schema, and SELECT, INSERT, UPDATE and DELETE on Waybill's tables";
    }

    @Override
    public TableNames names() {
        return new TableNames(db.schema(), db.prefix());
    }

    @Override
    public String script(int installed, int target) {
        List<String> scripts = new ArrayList<>();
        for (int number = installed + 1; number <= target; number++) {
            scripts.add("-- Waybill migration " + number + " for PostgreSQL. Run it in one transaction.\n\n"
                    + (number == 1 ? CREATE_SCHEMA.formatted(db.schema()) : "")
                    + db.render(locks(number) + text(number)));
        }
        if (installed == 0) {
            Inventory created = inventory(target);
            scripts.add(resource("private.sql")
                    .formatted(db.schema(), literals(created.tables()), literals(created.routines())));
        }
        return String.join("\n", scripts);
    }

    @Override
    public Version version(Connection connection) throws SQLException {
        Version found = readVersion(connection);
        connection.commit();
        return found;
    }

    @Override
    public Inventory lost(Connection connection, int number) throws SQLException {
        Inventory expected = inventory(number);
        Inventory lost = new Inventory(
                absent(connection, LOST_TABLES, expected.tables()),
                absent(connection, LOST_FUNCTIONS, expected.routines()));
        connection.commit();
        return lost;
    }

    @Override
    public int migrate(Connection connection, int target) throws SQLException {
        lock.with(location().hashCode()).execute(connection);
        int installed = readVersion(connection).installed();
        if (installed < target) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                // As one statement: a driver may describe every statement of a text before it runs the first.
                // The commit goes along, so that a client that freezes cannot keep publishers locked out.
                statement.execute("DO $outer$ BEGIN EXECUTE $script$" + script(installed, target)
                        + "$script$; END $outer$; COMMIT");
            }
        }
        connection.commit();
        return Math.max(0, target - installed);
    }

    @Override
    public Installation installation(Connection connection) throws SQLException {
        return installation.with().one(connection, Installation::read);
    }

    @Override
    public String identity(Connection connection) throws SQLException {
        return db.sql("""
                SELECT concat_ws(' ', source, current_database(), extract(epoch FROM applied_at))
                FROM waybill_installation, waybill_migration WHERE version = 1""").one(connection, row -> row.getString(1));
    }

    @Override
    public void setLimits(Connection connection, Installation changed) throws SQLException {
        setLimits
                .with(
                        changed.maxPayloadBytes(),
                        changed.logRetention().toMillis(),
                        changed.claimRetention().toMillis())
                .execute(connection);
    }

    /** In lax mode, {@code [*]} also finds a lone value, and {@code .*} looks into an array. */
    @Override
    public ShapeChecks shapeChecks() {
        return new ShapeChecks(".type() ? (@ == \"array\")", ".type() ? (@ == \"object\")");
    }

    @Override
    public List<Inconsistency> inconsistencies(Connection connection) throws SQLException {
        return db.committing("SELECT o_subscription, o_name, o_reached, o_limit FROM waybill_inconsistencies()")
                .with()
                .all(connection, Inconsistency::read);
    }

    @Override
    public void mendSequence(Connection connection, Inconsistency behind) throws SQLException {
        db.sql("SELECT waybill_mend_sequences()").execute(connection);
    }

    private Version readVersion(Connection connection) throws SQLException {
        return INSTALLED.with(db.schema(), db.prefix()).isTrue(connection)
                ? version.with().one(connection, row -> new Version(row.getInt(1), row.getInt(2)))
                : new Version(0, 0);
    }

    private Set<String> absent(Connection connection, Prepared query, Set<String> names) throws SQLException {
        return new TreeSet<>(query.with(texts(names), db.schema()).all(connection, row -> row.getString(1)));
    }

    private Inventory inventory(int number) {
        return INVENTORIES
                .computeIfAbsent(number, last -> Inventory.of(textUpTo(last)))
                .withPrefix(db.prefix());
    }

    private static String locks(int number) {
        String locks = MigrationLocks.of(textUpTo(number - 1), text(number)).stream()
                .map(needed -> "['" + needed.table() + "', '" + needed.mode() + "']")
                .collect(joining(",\n        "));
        return locks.isEmpty() ? "" : resource("lock.sql").replace(":locks", locks);
    }

    private static String textUpTo(int number) {
        return IntStream.rangeClosed(1, number).mapToObj(PostgresSchema::text).collect(joining());
    }

    private static String literals(Set<String> names) {
        return names.stream().collect(joining("', '", "'", "'"));
    }

    private static String text(int number) {
        Migration migration = MIGRATIONS.get(number - 1);
        return migration.files().stream()
                        .map(file -> "\n" + resource(String.format(Locale.ROOT, "%03d/%s.sql", number, file)))
                        .collect(joining())
                + "\nINSERT INTO waybill_migration (version, oldest_code) VALUES (" + number + ", "
                + migration.oldestCode() + ");\n";
    }

    private static String resource(String name) {
        try (InputStream in = Objects.requireNonNull(PostgresSchema.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
