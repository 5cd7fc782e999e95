package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Query;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** API requests that came with an idempotency key, and their responses. */
public abstract class RequestStore {

    /**
     * A request's row before its work.
     *
     * @param id a digest in hexadecimal, as the fingerprint is
     * @param isolation JDBC's number for the level of its transaction, or 0 for the session's
     */
    public record Claim(String id, TenantMark tenant, String fingerprint, int isolation) {

        public String mark() {
            return tenant.suffix();
        }
    }

    /** A response as it is stored, with the id of the key that it is sealed with, if it is. */
    @SuppressWarnings("ArrayRecordComponent") // It only passes between the driver and its reader.
    public record Response(byte[] bytes, @Nullable Long keyId) {}

    /** A committed row. It lacks its response only if the work has committed the transaction itself. */
    public record Found(String fingerprint, @Nullable Response response) {}

    /** A row in a listing. */
    public record Entry(String id, @Nullable Long keyId) {}

    protected final Dialect db;

    protected RequestStore(Dialect db) {
        this.db = db;
    }

    /** Comes first in the claim's transaction, where a database must be told the isolation level before any query. */
    public void begin(Connection connection, Claim claim) throws SQLException {}

    /**
     * Inserts the row, unless it is there or another transaction is inserting it. It waits for neither. The transaction
     * must have written nothing yet.
     */
    public abstract boolean take(Connection connection, Claim claim) throws SQLException;

    /** False if the row that this transaction took is gone, and so the transaction must not commit. */
    public abstract boolean complete(Connection connection, Claim claim, Response response) throws SQLException;

    /** Locks no other rows, since those of running requests are held for long. */
    protected abstract int delete(Connection connection, List<String> ids) throws SQLException;

    public final Optional<Found> find(Connection connection, String id) throws SQLException {
        Query query = db.sql("SELECT fingerprint, response, key_id FROM waybill_request WHERE id = ?", id);
        return query.first(connection, row -> {
            byte[] bytes = row.getBytes(2);
            return new Found(
                    Columns.text(row, 1), bytes == null ? null : new Response(bytes, Columns.optionalLong(row, 3)));
        });
    }

    /** In the order of their ids, which all come after {@code "-"}. */
    public final List<Entry> list(Connection connection, String after, int limit) throws SQLException {
        return db.sql("SELECT id, key_id FROM waybill_request WHERE id > ? ORDER BY id LIMIT ?", after, limit)
                .all(connection, row -> new Entry(Columns.text(row, 1), Columns.optionalLong(row, 2)));
    }

    /** Commits. Removes so many that are past the claim window, and returns how many went. */
    public final int prune(Connection connection, int limit) throws SQLException {
        Query old = db.sql("""
                SELECT id FROM waybill_request {index by_age}
                WHERE received_at < (SELECT {now} - {interval {millis claim_retention} * 1000} FROM waybill_installation WHERE id = 1)
                ORDER BY received_at LIMIT ? FOR UPDATE SKIP LOCKED""", limit);
        return db.transaction(connection, () -> {
            List<String> ids = old.all(connection, row -> Columns.text(row, 1));
            return ids.isEmpty() ? 0 : delete(connection, ids);
        });
    }
}
