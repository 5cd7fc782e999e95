package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.jdbc.Phrase;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import dev.waybill.internal.store.mysql.MySqlDriver.Ascii;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Fits SQL that was written for {@code waybill_} names to an installation's database and prefix, and runs its transactions. */
final class MySqlDialect implements Dialect {

    private static final Pattern NAME = Pattern.compile("(?<![@\\w])waybill_");

    private final @Nullable String database;
    private final String prefix;
    private final Server server;
    private final Map<String, String> rendered = new ConcurrentHashMap<>();

    /** The database is null for whichever the connection is in. */
    MySqlDialect(@Nullable String database, String prefix, Server server) {
        this.database = database;
        this.prefix = prefix;
        this.server = server;
    }

    @Nullable
    String database() {
        return database;
    }

    String prefix() {
        return prefix;
    }

    String render(String sql) {
        return NAME.matcher(sql).replaceAll(database == null ? prefix : "`" + database + "`." + prefix);
    }

    /** A procedure finds names in its own database, and so still works in a copy that has another name. */
    String renderBody(String sql) {
        return NAME.matcher(sql).replaceAll(prefix);
    }

    /** For the catalog, whose columns are text. */
    Sql databaseAsText() {
        return Sql.of("CONVERT(? USING utf8mb4)", database);
    }

    @Override
    public Query sql(String text, @Nullable Object... values) {
        return query(rendered.computeIfAbsent(text, sql -> render(Phrase.spellOut(sql, MySqlDialect::spell))), values);
    }

    @Override
    public <T> T transaction(Connection connection, Duration silence, Duration lockWait, Work<T> work)
            throws SQLException {
        return undoneOnError(connection, () -> {
            sql("CALL waybill_begin(?, ?)", silence.toSeconds(), lockWait.toSeconds())
                    .execute(connection);
            T result = DriverReplay.forbiddenFor(this, connection, work);
            sql("CALL waybill_end(TRUE)").execute(connection);
            return result;
        });
    }

    /** For work that begins its transaction itself. */
    <T> T undoneOnError(Connection connection, Work<T> work) throws SQLException {
        try {
            return work.run();
        } catch (SQLException | RuntimeException | Error e) {
            try {
                rollBack(connection);
            } catch (SQLException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    void rollBack(Connection connection) throws SQLException {
        sql("CALL waybill_end(FALSE)").execute(connection);
    }

    @Override
    public void beginSnapshot(Connection connection) throws SQLException {
        query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ").execute(connection);
        query("START TRANSACTION READ ONLY").execute(connection);
    }

    /** Rows stand for the locks. */
    @Override
    public void lock(Connection connection, Lock lock) throws SQLException {
        sql("SELECT 1 FROM waybill_lock WHERE name = ? FOR UPDATE", lock == Lock.REGISTRY ? "registry" : "sealed types")
                .execute(connection);
    }

    /** Takes one of those rows, unless another transaction has it. */
    boolean tryLock(Connection connection, String name) throws SQLException {
        return sql("SELECT 1 FROM waybill_lock WHERE name = ? FOR UPDATE SKIP LOCKED", name)
                .findsAny(connection);
    }

    @Override
    public Lookup lookUp(String table, String column, List<Long> numbers) {
        Sql rows = sql(
                "? i STRAIGHT_JOIN " + table + " FORCE INDEX (PRIMARY) ON " + column + " = i.n",
                Lists.ofNumbers(numbers));
        return new Lookup(rows, Sql.TRUE, sql("DELETE " + table + " FROM ?", rows));
    }

    @Override
    public Sql setLength(String column, Duration length) {
        return Sql.of(column + "_ms = ?", length.toMillis());
    }

    @Override
    public Sql setPayload(byte[] payload) {
        return Sql.of("size = ? + COALESCE(LENGTH(headers), 0), payload = ?", payload.length, payload);
    }

    @Override
    public String like(String pattern) {
        return Sql.like(pattern);
    }

    /** As InnoDB last estimated them. MySQL would answer from a cache that is up to a day old. */
    @Override
    public Map<String, Long> tableBytes(Connection connection, List<String> tables) throws SQLException {
        if (server.mariaDb()) {
            return estimates(connection, tables);
        }
        long expiry = query("SELECT @@information_schema_stats_expiry").number(connection);
        query("SET information_schema_stats_expiry = 0").execute(connection);
        try {
            return estimates(connection, tables);
        } finally {
            query("SET information_schema_stats_expiry = " + expiry).execute(connection);
        }
    }

    @Override
    public long roomForValues() {
        return server.roomForValues();
    }

    @Override
    public boolean readsPlainly(Connection connection) throws SQLException {
        int level = connection.getTransactionIsolation();
        return level != Connection.TRANSACTION_SERIALIZABLE && level != Connection.TRANSACTION_READ_UNCOMMITTED;
    }

    @Override
    public Store.Fault classify(SQLException error) {
        return Errors.classify(error);
    }

    private Map<String, Long> estimates(Connection connection, List<String> tables) throws SQLException {
        Query query = query(
                """
                SELECT CAST(table_name AS BINARY), data_length + index_length FROM information_schema.tables
                WHERE table_schema = ? AND table_name IN ?""",
                databaseAsText(),
                Sql.list(tables.stream().map(table -> new Ascii(prefix + table)).toList()));
        return query.map(connection, row -> Columns.text(row, 1).substring(prefix.length()), row -> row.getLong(2));
    }

    private static String spell(Phrase phrase) {
        return switch (phrase) {
            case NOW -> "UTC_TIMESTAMP(6)";
            case INTERVAL -> "INTERVAL %s MICROSECOND";
            case TIME -> "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', %s)";
            case MILLIS -> "%s_ms";
            case TEXT -> "CAST(%s AS BINARY)";
            case QUOTED -> "`%s`";
            case INDEX -> "FORCE INDEX (%s)";
            case JOIN -> "STRAIGHT_JOIN";
            case EXACTLY -> "= %s";
            case WAITING -> "state = 'waiting'";
            case LOCK -> "FOR UPDATE";
            case SHARE -> "LOCK IN SHARE MODE";
            case FRESH -> "FALSE";
            case UPSERT -> "ON DUPLICATE KEY UPDATE";
            case INSERTED -> "VALUES(%s)";
            // In MariaDB's ORACLE mode an empty substring is NULL too.
            case TENANT -> "COALESCE(SUBSTRING(%s, NULLIF(INSTR(%s, X'EFB790') + INSTR(%s, X'EFB791'), 0) + 3), X'')";
            case SETTLED -> "unsettled IS NULL";
        };
    }
}
