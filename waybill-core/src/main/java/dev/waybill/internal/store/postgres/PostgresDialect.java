package dev.waybill.internal.store.postgres;

import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.jdbc.Phrase;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fits SQL that was written for {@code waybill_} names to an installation's schema and prefix. */
final class PostgresDialect implements Dialect {

    /** In place of index hints. Each query gets its own plan, which keeps to the indexes whatever the statistics say. */
    private static final String ON_INDEXES = """
            SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off; SET LOCAL enable_mergejoin = off;
            SET LOCAL enable_hashjoin = off; SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0;
            SET LOCAL plan_cache_mode = force_custom_plan""";

    /** An index lives in its table's schema, and its name cannot say so. */
    private static final Pattern NAME = Pattern.compile("(CREATE INDEX )?\\bwaybill_");

    private final String schema;
    private final String prefix;
    private final Map<String, String> rendered = new ConcurrentHashMap<>();

    PostgresDialect(String schema, String prefix) {
        this.schema = schema;
        this.prefix = prefix;
    }

    String schema() {
        return schema;
    }

    String prefix() {
        return prefix;
    }

    String render(String sql) {
        return NAME.matcher(sql)
                .replaceAll(name -> Matcher.quoteReplacement(
                        name.group(1) == null ? '"' + schema + "\"." + prefix : name.group(1) + prefix));
    }

    /** Statements that join the open transaction. */
    Prepared prepare(String sql) {
        return new Prepared(render(Phrase.spellOut(sql, PostgresDialect::spell)));
    }

    /** Statements that begin a READ COMMITTED transaction, whatever the pool's default is. */
    Prepared begin(String sql) {
        return prepare("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + sql);
    }

    /** Statements sent along with their commit, so that a client that freezes cannot keep their locks. */
    Prepared committing(String sql) {
        return begin(sql + "; COMMIT");
    }

    static String limits(Duration silence, Duration lockWait) {
        return "SET LOCAL idle_in_transaction_session_timeout = " + silence.toMillis() + "; SET LOCAL lock_timeout = "
                + lockWait.toMillis() + "; ";
    }

    @Override
    public Query sql(String text, @Nullable Object... values) {
        return PostgresDriver.INSTANCE.plain(
                rendered.computeIfAbsent(text, sql -> prepare(sql).text()), values);
    }

    @Override
    public <T> T transaction(Connection connection, Duration silence, Duration lockWait, Work<T> work)
            throws SQLException {
        sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + limits(silence, lockWait) + ON_INDEXES)
                .execute(connection);
        T result = work.run();
        connection.commit();
        return result;
    }

    @Override
    public void beginSnapshot(Connection connection) throws SQLException {
        sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; " + ON_INDEXES)
                .execute(connection);
    }

    @Override
    public void lock(Connection connection, Lock lock) throws SQLException {
        String statement = switch (lock) {
            case REGISTRY -> """
                    SET LOCAL statement_timeout = 0;
                    SELECT pg_advisory_xact_lock(1463966002, 'waybill_log'::regclass::oid::integer)""";
            // Readers pass this lock.
            case SEALED_TYPES -> "LOCK TABLE waybill_sealed_type IN SHARE ROW EXCLUSIVE MODE";
        };
        sql(statement).execute(connection);
    }

    @Override
    public Lookup lookUp(String table, String column, List<Long> numbers) {
        return new Lookup(
                sql(table), Sql.of(column + " = ANY (?)", PostgresDriver.longs(numbers)), sql("DELETE FROM " + table));
    }

    @Override
    public Sql setLength(String column, Duration length) {
        return Sql.of(column + " = ? * interval '1 ms'", length.toMillis());
    }

    @Override
    public Sql setPayload(byte[] payload) {
        return Sql.of("payload = ?", (Object) payload);
    }

    @Override
    public String like(String pattern) {
        return PostgresDriver.like(pattern);
    }

    @Override
    public Map<String, Long> tableBytes(Connection connection, List<String> tables) throws SQLException {
        Query query = sql(
                "SELECT name, pg_total_relation_size((? || name)::regclass) FROM unnest(?::text[]) name",
                render("waybill_"),
                PostgresDriver.texts(tables));
        return query.map(connection, row -> row.getString(1), row -> row.getLong(2));
    }

    @Override
    public boolean mayLockRows(Connection connection) throws SQLException {
        return sql("SELECT current_setting('transaction_read_only') = 'off'").isTrue(connection);
    }

    @Override
    public Store.Fault classify(SQLException error) {
        return switch (Objects.requireNonNullElse(error.getSQLState(), "")) {
            // Serialisation failure, deadlock, lock timeout.
            case "40001", "40P01", "55P03" -> Store.Fault.CONFLICT;
            // Read-only, disk full, shutting down, crashed, starting up.
            case "25006", "53100", "57P01", "57P02", "57P03" -> Store.Fault.UNAVAILABLE;
            case "42501" -> Store.Fault.FORBIDDEN;
            default -> Store.Fault.OTHER;
        };
    }

    private static String spell(Phrase phrase) {
        return switch (phrase) {
            case NOW -> "statement_timestamp()";
            case INTERVAL -> "(%s) * interval '1 microsecond'";
            case TIME, TEXT, QUOTED -> "%s";
            case MILLIS -> "(extract(epoch FROM %s) * 1000)::bigint";
            case INDEX -> "";
            case JOIN -> "JOIN";
            // With "=" the planner would drop the key from the order, which the primary key could then give.
            case EXACTLY -> "= ANY (ARRAY[%s::text])";
            case WAITING -> "state = 'waiting' AND order_key IS NOT NULL";
            case LOCK -> "FOR NO KEY UPDATE";
            case SHARE -> "FOR SHARE";
            case FRESH ->
                "(current_setting('transaction_isolation') LIKE 'read %' OR statement_timestamp() < now() + interval '1 s')";
            case UPSERT -> "ON CONFLICT (%s) DO UPDATE SET";
            case INSERTED -> "excluded.%s";
            case TENANT -> "waybill_tenant_of(%s)";
            case SETTLED -> "TRUE";
        };
    }
}
