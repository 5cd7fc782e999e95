package dev.waybill.internal.store;

import dev.waybill.Endpoint;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Customers' endpoints. Applications run these statements in their own transactions too. */
public record EndpointStore(Dialect db) {

    /** An endpoint's credentials, and the key that seals them if one does. */
    public record Secrets(String text, @Nullable Long keyId) {

        @Override
        public String toString() {
            return "Secrets";
        }
    }

    /** What an endpoint's owner sets. */
    public record Settings(String url, List<String> types, int rateCalls, Duration ratePeriod, Secrets secrets) {}

    /** What an endpoint wants: the events past a position that match its patterns, which are one to a line. */
    public record Wish(long endpoint, long after, String patterns) {}

    private record Description(
            String id,
            String subscription,
            @Nullable String tenant,
            String url,
            List<String> types,
            int rateCalls,
            Duration ratePeriod,
            @Nullable String disabledReason,
            Instant addedAt,
            @Nullable Instant failingSince,
            long pending)
            implements Endpoint {}

    /** The events that are in the outbox now get their positions before any that are published later. */
    public void add(Connection connection, long id, String subscription, String tenant, Settings settings)
            throws SQLException {
        long after = db.sql("""
                SELECT GREATEST(pruned_through, COALESCE((SELECT MAX(position) FROM waybill_log), 0))
                     + (SELECT COUNT(*) FROM waybill_outbox)
                FROM waybill_installation WHERE id = 1""").number(connection);
        db.sql(
                        """
                INSERT INTO waybill_endpoint (id, subscription, tenant, after_position, added_at, revision,
                                              url, types, rate_calls, rate_millis, credentials, key_id)
                VALUES (?, ?, ?, ?, {now}, 0, ?, ?, ?, ?, ?, ?)""",
                        id,
                        subscription,
                        tenant,
                        after,
                        settings.url,
                        String.join("\n", settings.types),
                        settings.rateCalls,
                        settings.ratePeriod.toMillis(),
                        settings.secrets.text,
                        settings.secrets.keyId)
                .execute(connection);
    }

    public Optional<EndpointRow> find(Connection connection, TenantFilter whose, long id, boolean lock)
            throws SQLException {
        return rows(connection, db.sql("id = ? AND ?" + (lock ? " {lock}" : ""), id, of(whose))).stream()
                .findFirst();
    }

    public void change(Connection connection, long id, Settings settings) throws SQLException {
        set(
                connection,
                id,
                Sql.of(
                        "url = ?, types = ?, rate_calls = ?, rate_millis = ?, revision = revision + 1, ?",
                        settings.url,
                        String.join("\n", settings.types),
                        settings.rateCalls,
                        settings.ratePeriod.toMillis(),
                        setting(settings.secrets)));
    }

    public void rotate(Connection connection, long id, Secrets secrets, Duration overlap) throws SQLException {
        set(connection, id, db.sql("overlap_until = {now} + {interval ?}, ?", overlap, setting(secrets)));
    }

    public void reseal(Connection connection, long id, Secrets secrets) throws SQLException {
        set(connection, id, setting(secrets));
    }

    /** Null enables it. */
    public void setDisabled(Connection connection, long id, @Nullable String reason) throws SQLException {
        set(connection, id, Sql.of("disabled_reason = ?, revision = revision + 1", reason));
    }

    /** False if the endpoint has been changed since it was read, or is being changed. */
    public boolean trySetDisabled(Connection connection, EndpointRow endpoint, @Nullable String reason)
            throws SQLException {
        Sql unchanged = db.sql("id = ? AND revision = ? {lock} SKIP LOCKED", endpoint.id(), endpoint.revision());
        if (rows(connection, unchanged).isEmpty()) {
            return false;
        }
        setDisabled(connection, endpoint.id(), reason);
        return true;
    }

    /** Pruning takes its queue and its deliveries. */
    public void remove(Connection connection, long id) throws SQLException {
        db.sql("DELETE FROM waybill_endpoint WHERE id = ?", id).execute(connection);
    }

    /** Call it while the subscription still has its names. */
    void removeAllOf(Connection connection, int subscription) throws SQLException {
        Query ids = db.sql("SELECT id FROM waybill_endpoint e WHERE ?", belongsTo(subscription));
        NumberedRows.byId(db, "waybill_endpoint").delete(connection, ids.numbers(connection));
    }

    /** What the subscription's endpoints want, for each of these tenants. */
    public Map<String, List<Wish>> wishes(Connection connection, int subscription, Collection<String> tenants)
            throws SQLException {
        Query query = db.sql(
                "SELECT tenant, id, after_position, types FROM waybill_endpoint e {index by_tenant} WHERE tenant IN ? AND ?",
                Sql.list(tenants),
                belongsTo(subscription));
        return query.groups(
                connection,
                row -> Columns.text(row, 1),
                row -> new Wish(row.getLong(2), row.getLong(3), Columns.text(row, 4)));
    }

    public boolean anyAreSealed(Connection connection) throws SQLException {
        return db.sql("SELECT 1 FROM waybill_endpoint WHERE key_id IS NOT NULL LIMIT 1")
                .findsAny(connection);
    }

    public long countSealedBy(Connection connection, long keyId) throws SQLException {
        return db.sql("SELECT COUNT(*) FROM waybill_endpoint WHERE key_id = ?", keyId)
                .number(connection);
    }

    /** Locks some of those after an id that are in the clear, or sealed by another key than the one that is given. */
    public List<EndpointRow> lockToReseal(Connection connection, @Nullable Long keyId, long after, int limit)
            throws SQLException {
        Sql stale = keyId == null ? Sql.of("key_id IS NULL") : Sql.of("(key_id IS NULL OR key_id <> ?)", keyId);
        // Not along the primary key, since nearly always there are none.
        List<Long> ids = db.sql(
                        "SELECT id FROM waybill_endpoint WHERE ? AND id + 0 > ? ORDER BY id + 0 LIMIT ?",
                        stale,
                        after,
                        limit)
                .numbers(connection);
        List<Long> locked = NumberedRows.byId(db, "waybill_endpoint").tryLock(connection, ids);
        return locked.isEmpty() ? List.of() : rows(connection, Sql.of("id IN ? ORDER BY id", Sql.list(locked)));
    }

    public List<EndpointRow> after(Connection connection, long id, int limit) throws SQLException {
        return rows(connection, Sql.of("id > ? ORDER BY id LIMIT ?", id, limit));
    }

    public Optional<Endpoint> describe(Connection connection, TenantFilter whose, long id) throws SQLException {
        return descriptions(connection, Sql.of("e.id = ? AND ?", id, of(whose))).stream()
                .findFirst();
    }

    public List<Endpoint> list(Connection connection, TenantFilter whose, long after, int limit) throws SQLException {
        return descriptions(connection, Sql.of("e.id > ? AND ? ORDER BY e.id LIMIT ?", after, of(whose), limit));
    }

    private List<Endpoint> descriptions(Connection connection, Sql which) throws SQLException {
        Query query = db.sql("""
                SELECT {time e.added_at}, {time q.failing_since},
                       (SELECT COUNT(*) FROM waybill_delivery {index by_key} WHERE endpoint_id = e.id AND state = 'pending'), ?
                FROM waybill_endpoint e
                LEFT JOIN waybill_endpoint_queue q ON q.endpoint_id = e.id AND q.revision = e.revision
                WHERE ?""", db.sql(EndpointRow.COLUMNS), which);
        return query.all(connection, row -> {
            EndpointRow stored = EndpointRow.read(row, 4);
            return new Description(
                    stored.name(),
                    stored.subscription(),
                    stored.tenant().isEmpty() ? null : stored.tenant(),
                    stored.url(),
                    stored.types(),
                    stored.rateCalls(),
                    stored.ratePeriod(),
                    stored.disabledReason(),
                    Columns.instant(row, 1),
                    Columns.optionalInstant(row, 2),
                    row.getLong(3));
        });
    }

    private List<EndpointRow> rows(Connection connection, Sql which) throws SQLException {
        return db.sql("SELECT " + EndpointRow.COLUMNS + " FROM waybill_endpoint e WHERE ?", which)
                .all(connection, row -> EndpointRow.read(row, 1));
    }

    private void set(Connection connection, long id, Sql assignments) throws SQLException {
        db.sql("UPDATE waybill_endpoint SET ? WHERE id = ?", assignments, id).execute(connection);
    }

    private Sql belongsTo(int subscription) {
        return db.sql(
                "(SELECT subscription_id FROM waybill_subscription_name WHERE name = e.subscription) = ?",
                subscription);
    }

    private static Sql setting(Secrets secrets) {
        return Sql.of("credentials = ?, key_id = ?", secrets.text, secrets.keyId);
    }

    private static Sql of(TenantFilter whose) {
        return Sql.ifGiven("e.tenant = ?", whose.tenant());
    }
}
