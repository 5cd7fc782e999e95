package dev.waybill.bench.database;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/** The benchmark's SQL for MySQL and MariaDB. They keep no commit times, so each row has the time of its insert. */
final class MySqlDialect implements Dialect {

    private static final Map<String, String> TIME_COLUMNS = Map.of(
            "payment", "written_at",
            "journal", "written_at",
            "waybill_log", "sequenced_at",
            "waybill_claim", "claimed_at");

    /** 500 times 500: both servers stop a recursion at 1,000 steps. */
    private static final int PLANTED_AT_ONCE = 250_000;

    @Override
    public String clock() {
        return "This server keeps no commit times, so times in the database are its clock as each row was inserted.";
    }

    /** Named after the URL's database, so that a grant on {@code shop%} covers it. */
    @Override
    public String createSchema(Connection connection, String name) throws SQLException {
        String given = connection.getCatalog();
        String schema = given != null && given.matches("[a-z][a-z0-9_]{0,31}") ? given + "_" + name : name;
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE DATABASE " + schema);
        }
        return schema;
    }

    @Override
    public String enterSchema(String schema) {
        return "USE " + schema;
    }

    @Override
    public String session(String schema) {
        return enterSchema(schema);
    }

    @Override
    public String settings() {
        return """
                SHOW GLOBAL VARIABLES WHERE variable_name IN (
                    'innodb_flush_log_at_trx_commit', 'log_bin', 'sync_binlog', 'innodb_buffer_pool_size')""";
    }

    @Override
    public long loggedBytes(Arena arena) throws SQLException {
        return arena.pairs("SHOW GLOBAL STATUS LIKE 'Innodb_os_log_written'").values().stream()
                .mapToLong(Long::parseLong)
                .sum();
    }

    /** InnoDB purges as it goes. */
    @Override
    public long autovacuums(Arena arena) {
        return 0;
    }

    @Override
    public List<String> dropSchema(String schema) {
        return List.of("DROP DATABASE " + schema);
    }

    @Override
    public List<String> createTables() {
        return List.of(
                """
                CREATE TABLE payment (id BIGINT PRIMARY KEY, amount DECIMAL(19, 2) NOT NULL,
                                      written_at DATETIME(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6))) ENGINE = InnoDB""", """
                CREATE TABLE journal (place BIGINT AUTO_INCREMENT PRIMARY KEY, listener INT NOT NULL,
                                      id BIGINT NOT NULL, amount DECIMAL(19, 2) NOT NULL,
                                      written_at DATETIME(6) NOT NULL DEFAULT (UTC_TIMESTAMP(6))) ENGINE = InnoDB""", "CREATE TABLE balance (account INT PRIMARY KEY, amount BIGINT NOT NULL) ENGINE = InnoDB");
    }

    @Override
    public String publish() {
        return "CALL waybill_publish(?, ?, ?)";
    }

    @Override
    public String seconds(String from, String condition, String to) {
        return "SELECT TIMESTAMPDIFF(MICROSECOND, (SELECT MIN(%s) FROM %s WHERE %s), (SELECT MAX(%s) FROM %s)) / 1e6"
                .formatted(TIME_COLUMNS.get(from), from, condition, TIME_COLUMNS.get(to), to);
    }

    @Override
    public String latency(double percentile, long fromId, long toId) {
        return """
                SELECT MIN(micros) / 1e3 FROM (
                    SELECT micros, ROW_NUMBER() OVER (ORDER BY micros) AS place, COUNT(*) OVER () AS total FROM (
                        SELECT TIMESTAMPDIFF(MICROSECOND, p.written_at, j.written_at) AS micros
                        FROM journal j STRAIGHT_JOIN payment p ON p.id = j.id WHERE j.id >= %s AND j.id < %s
                    ) latencies
                ) ranked WHERE place >= %s * total""".formatted(fromId, toId, percentile);
    }

    @Override
    public void plantLog(Arena arena, int events) throws SQLException {
        long head = head(arena);
        for (int done = 0; done < events; done += PLANTED_AT_ONCE) {
            arena.execute("""
                    INSERT INTO waybill_log (position, outbox_seq, sequenced_at, occurred_at, key_version, bucket,
                                             incoming, size, event_id, source, type, `key`, content_type, payload)
                    WITH RECURSIVE digit (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM digit WHERE d < 499)
                    SELECT %1$s + n, 0, UTC_TIMESTAMP(6), UTC_TIMESTAMP(6), 1, n %% 100000 %% 1024, FALSE, 200,
                           CONCAT('event-', 100000000 + n), '/bench', 'bench.payment.made',
                           CONCAT('key-', n %% 100000), 'application/json', REPEAT('x', 200)
                    FROM (SELECT %2$s + 500 * high.d + low.d + 1 AS n FROM digit high, digit low) series
                    WHERE n <= %3$s ORDER BY n""".formatted(head, done, events));
            arena.execute("""
                    INSERT INTO waybill_claim (consumer, source, event_id, claimed_at)
                    SELECT 'listener:1', '/bench', event_id, UTC_TIMESTAMP(6) FROM waybill_log WHERE position > %s""".formatted(head + done));
        }
    }

    @Override
    public void plantPayments(Arena arena, int firstId, int events, String mark) throws SQLException {
        for (int done = 0; done < events; done += PLANTED_AT_ONCE) {
            arena.execute("""
                    INSERT INTO waybill_outbox (published_at, occurred_at, key_version, size, event_id, source, type,
                                                `key`, content_type, payload)
                    WITH RECURSIVE digit (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM digit WHERE d < 499)
                    SELECT UTC_TIMESTAMP(6), UTC_TIMESTAMP(6), 1 + n DIV 1000, 200,
                           CONCAT('event-', %3$s + n), '/bench%4$s', 'bench.payment.made',
                           CONCAT('account-', n %% 1000, '%4$s'), 'application/json',
                           CONCAT('{"id":', %3$s + n, ',"account":"account-', n %% 1000,
                                  '","amount":1234.50,"reference":"', REPEAT('reference ', 13), '"}')
                    FROM (SELECT %1$s + 500 * high.d + low.d AS n FROM digit high, digit low) series
                    WHERE n < %2$s ORDER BY n""".formatted(done, events, firstId, mark));
        }
    }

    @Override
    public List<String> vacuum() {
        return List.of();
    }

    private static long head(Arena arena) throws SQLException {
        return (long) arena.number("""
                SELECT GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0))
                FROM waybill_installation""");
    }

    @Override
    public List<String> plantFailures(int failed) {
        return List.of(
                "UPDATE waybill_cursor SET position = (SELECT MAX(position) FROM waybill_log) WHERE subscription_id IN (1, 3)",
                """
                INSERT INTO waybill_pending (position, subscription_id, bucket, type, order_key, state, error, failed_at)
                SELECT position, 3, bucket, type, CONCAT('key-', position %% %1$s),
                       IF(position <= %1$s, 'failed', 'waiting'),
                       IF(position <= %1$s, CONCAT('No account ', position, REPEAT('\n\tat a.Frame', 60)), NULL),
                       IF(position <= %1$s, UTC_TIMESTAMP(6), NULL)
                FROM waybill_log WHERE position <= %1$s * 7 DIV 2""".formatted(failed),
                "ANALYZE TABLE waybill_log, waybill_claim, waybill_pending");
    }

    @Override
    public String failAgain() {
        return "UPDATE waybill_pending SET state = 'failed', due_at = NULL, failed_at = UTC_TIMESTAMP(6) WHERE state = 'due'";
    }

    @Override
    public List<String> expireAll() {
        return List.of(
                "UPDATE waybill_cursor SET position = (SELECT MAX(position) FROM waybill_log)",
                "UPDATE waybill_installation SET log_retention_ms = 0, claim_retention_ms = 0");
    }
}
