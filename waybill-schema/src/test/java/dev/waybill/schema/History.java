package dev.waybill.schema;

import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;

/** Fills the log and the claims by SQL, in the order of their indexes, with events that no listener wants. */
final class History {

    private static final int CHUNK = 100_000;

    private static final String POSTGRES_NUMBERS = "generate_series(?::bigint, ?::bigint) numbers (n)";
    private static final String MYSQL_NUMBERS = """
            (SELECT * FROM (
                WITH RECURSIVE digit (d) AS (SELECT 0 UNION ALL SELECT d + 1 FROM digit WHERE d < 399)
                SELECT ? + 400 * high.d + low.d AS n FROM digit high, digit low WHERE high.d < 250
            ) chunk WHERE n <= ? ORDER BY n LIMIT 100000) numbers""";

    private History() {}

    static void load(TestDatabase db, boolean postgres, long events) {
        String log = postgres ? """
                INSERT INTO waybill_log (position, sequenced_at, occurred_at, key_version, bucket, incoming, event_id,
                                         source, type, key, content_type, payload)
                SELECT n, now(), now(), n % 10 + 1, n / 10 % 1024, true, 'h' || 1000000000 + n,
                       '/far', 'old.news', 'h' || 1000000000 + n / 10, 'application/json', '{}' FROM\s""" : """
                INSERT INTO waybill_log (position, outbox_seq, sequenced_at, occurred_at, key_version, bucket, incoming,
                                         size, event_id, source, type, `key`, content_type, payload)
                SELECT n, 0, UTC_TIMESTAMP(6), UTC_TIMESTAMP(6), n % 10 + 1, n DIV 10 % 1024, TRUE,
                       2, CONCAT('h', 1000000000 + n), '/far', 'old.news', CONCAT('h', 1000000000 + n DIV 10),
                       'application/json', '{}' FROM\s""";
        // An inbox's, because the migration reads those on MySQL.
        String claims = "INSERT INTO waybill_claim (consumer, source, event_id, claimed_at)"
                + " SELECT 'inbox', '/far', CONCAT('h', 1000000000 + n), "
                + (postgres ? "now()" : "UTC_TIMESTAMP(6)") + " FROM ";
        CompletableFuture<Void> claimed = CompletableFuture.runAsync(() -> insert(db, postgres, claims, events));
        insert(db, postgres, log, events);
        claimed.join();
    }

    private static void insert(TestDatabase db, boolean postgres, String statement, long rows) {
        try (Connection connection = db.begin()) {
            connection.setAutoCommit(true);
            if (!postgres) {
                Jdbc.execute(connection, "SET sql_log_bin = 0");
            }
            for (long first = 1; first <= rows; first += CHUNK) {
                Jdbc.execute(
                        connection,
                        statement + (postgres ? POSTGRES_NUMBERS : MYSQL_NUMBERS),
                        first,
                        Math.min(rows, first + CHUNK - 1));
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
