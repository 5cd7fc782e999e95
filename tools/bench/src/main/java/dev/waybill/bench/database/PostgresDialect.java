package dev.waybill.bench.database;

import dev.waybill.cli.CommandFailure;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The benchmark's SQL for PostgreSQL. */
final class PostgresDialect implements Dialect {

    static PostgresDialect withCommitTimes(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT current_setting('track_commit_timestamp')::boolean")) {
            if (!row.next() || !row.getBoolean(1)) {
                throw CommandFailure.usage(
                        "The server does not record commit times, from which the benchmark takes"
                                + " its own. Restart it with track_commit_timestamp=on, or leave out --url to get a private one.");
            }
        }
        return new PostgresDialect();
    }

    @Override
    public String clock() {
        return "Times in the database are the server's commit timestamps.";
    }

    @Override
    public String createSchema(Connection connection, String name) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CREATE SCHEMA " + name);
        }
        return name;
    }

    @Override
    public String enterSchema(String schema) {
        return "SET search_path = " + schema;
    }

    /** A scan that cannot be avoided then looks so costly that it would be compiled, so that is off too. */
    @Override
    public String session(String schema) {
        return enterSchema(schema) + "; SET enable_seqscan = off; SET jit = off";
    }

    @Override
    public String settings() {
        return """
                SELECT name, current_setting(name) FROM unnest(ARRAY[
                    'fsync', 'synchronous_commit', 'wal_level', 'max_wal_size', 'shared_buffers']) name""";
    }

    @Override
    public long loggedBytes(Arena arena) throws SQLException {
        return (long) arena.number("SELECT pg_current_wal_insert_lsn() - '0/0'");
    }

    @Override
    public long autovacuums(Arena arena) throws SQLException {
        return (long) arena.number("SELECT sum(autovacuum_count + autoanalyze_count) FROM pg_stat_all_tables");
    }

    /** A change feed's publication belongs to no schema, and would outlast it. */
    @Override
    public List<String> dropSchema(String schema) {
        return List.of("""
                DO $$
                DECLARE own name;
                BEGIN
                    FOR own IN SELECT pubname FROM pg_publication p JOIN pg_publication_rel r ON r.prpubid = p.oid
                               WHERE r.prrelid = to_regclass('%s.waybill_outbox')
                    LOOP
                        EXECUTE 'DROP PUBLICATION ' || quote_ident(own);
                    END LOOP;
                END $$""".formatted(schema), "DROP SCHEMA " + schema + " CASCADE");
    }

    @Override
    public List<String> createTables() {
        return List.of(
                "CREATE TABLE payment (id bigint PRIMARY KEY, amount numeric NOT NULL)",
                """
                CREATE TABLE journal (place bigint GENERATED ALWAYS AS IDENTITY, listener int NOT NULL,
                                      id bigint NOT NULL, amount numeric NOT NULL)""",
                "CREATE TABLE balance (account int PRIMARY KEY, amount bigint NOT NULL)");
    }

    @Override
    public String publish() {
        return "SELECT waybill_publish(?::text, ?::text, ?::text)";
    }

    @Override
    public String seconds(String from, String condition, String to) {
        return """
                SELECT extract(epoch FROM (SELECT max(pg_xact_commit_timestamp(xmin)) FROM %s)
                                        - (SELECT min(pg_xact_commit_timestamp(xmin)) FROM %s WHERE %s))""".formatted(to, from, condition);
    }

    @Override
    public String latency(double percentile, long fromId, long toId) {
        return """
                SELECT percentile_cont(%s) WITHIN GROUP (ORDER BY 1000 * extract(
                    epoch FROM pg_xact_commit_timestamp(journal.xmin) - pg_xact_commit_timestamp(payment.xmin)))
                FROM payment JOIN journal USING (id) WHERE id >= %s AND id < %s""".formatted(percentile, fromId, toId);
    }

    @Override
    public void plantLog(Arena arena, int events) throws SQLException {
        arena.execute("""
                WITH logged AS (
                    INSERT INTO waybill_log (position, sequenced_at, occurred_at, key_version, bucket, incoming,
                                             event_id, source, type, key, content_type, payload)
                    SELECT head + n, now(), now(), 1, n %% 100000 %% 1024, false, 'event-' || 100000000 + n, '/bench',
                           'bench.payment.made', 'key-' || n %% 100000, 'application/json', repeat('x', 200)::bytea
                    FROM waybill_head() head, generate_series(1, %s) n
                    RETURNING event_id
                )
                INSERT INTO waybill_claim (consumer, source, event_id) SELECT 'listener:1', '/bench', event_id FROM logged""".formatted(events));
    }

    @Override
    public void plantPayments(Arena arena, int firstId, int events, String mark) throws SQLException {
        arena.execute("""
                INSERT INTO waybill_outbox (occurred_at, key_version, event_id, source, type, key, content_type, payload)
                SELECT now(), 1 + n / 1000, 'event-' || id, '/bench%3$s', 'bench.payment.made', account || '%3$s',
                       'application/json',
                       convert_to('{"id":' || id || ',"account":"' || account || '","amount":1234.50,"reference":"'
                                  || repeat('reference ', 13) || '"}', 'UTF8')
                FROM generate_series(0, %2$s - 1) n,
                     LATERAL (SELECT %1$s + n AS id, 'account-' || n %% 1000 AS account) payment""".formatted(firstId, events, mark));
    }

    @Override
    public List<String> vacuum() {
        return List.of("VACUUM ANALYZE waybill_outbox, waybill_log", "CHECKPOINT");
    }

    @Override
    public List<String> plantFailures(int failed) {
        return List.of(
                "UPDATE waybill_cursor SET position = waybill_head() WHERE subscription_id IN (1, 3)",
                """
                INSERT INTO waybill_pending (position, subscription_id, bucket, type, order_key, state, error, failed_at)
                SELECT position, 3, bucket, type, 'key-' || position %% %1$s,
                       CASE WHEN position <= %1$s THEN 'failed' ELSE 'waiting' END,
                       CASE WHEN position <= %1$s THEN 'No account ' || position || repeat(E'\\n\\tat a.Frame', 60) END,
                       CASE WHEN position <= %1$s THEN now() END
                FROM waybill_log WHERE position <= %1$s * 7 / 2""".formatted(failed),
                "ANALYZE waybill_log, waybill_claim, waybill_pending");
    }

    @Override
    public String failAgain() {
        return "UPDATE waybill_pending SET state = 'failed', due_at = NULL, failed_at = now() WHERE state = 'due'";
    }

    @Override
    public List<String> expireAll() {
        return List.of(
                "UPDATE waybill_cursor SET position = waybill_head()",
                "UPDATE waybill_installation SET log_retention = '0', claim_retention = '0'");
    }
}
