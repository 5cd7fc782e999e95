package dev.waybill.internal.store;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Removes a tenant's rows. No index has the tenant, so each table is walked along one that it has, a stretch at a time. */
public record TenantStore(Dialect db, PendingStore pending, String tenant) {

    private static final int STRETCH = 10_000;

    /** A table, the indexed column to walk it by, the column that has the tenant's mark, and its primary key. */
    @SuppressWarnings("ImmutableEnumChecker") // Its lists are.
    public enum Table {
        ENDPOINT("id", "tenant", "id"),
        SET_ASIDE("id", "source", "id"),
        SCHEDULED("seq", "source", "event_id", "source"),
        LOG("position", "source", "position"),
        TENANT_POSITIONS("last_position", "mark", "last_position", "mark"),
        DROPPED("position", "source", "position", "subscription_id"),
        BLIND_INDEX("event_id", "source", "event_id", "source", "entry"),
        CLAIM("claimed_at", "source", "event_id", "consumer", "source"),
        REQUEST("id", "mark", "id"),
        SUBJECT_KEY("id", "mark", "id"),
        PRUNED_CLAIMS("sender_key", "source", "sender_key", "source"),
        STALE("id", "source", "id"),
        KEY("{quoted key}", "{quoted key}", "{quoted key}"),
        ACCEPTED_VERSION("consumer", "{quoted key}", "consumer", "{quoted key}");

        private final String order;
        private final String marked;
        private final List<String> key;

        Table(String order, String marked, String... key) {
            this.order = order;
            this.marked = marked;
            this.key = List.of(key);
        }

        private String sqlName() {
            return "waybill_" + name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What one step did.
     *
     * @param reached what the next step goes on after, or null for the table's start
     */
    public record Step(int removed, @Nullable Object reached, boolean more) {}

    /** Removes up to a thousand rows, within the caller's transaction. The caller holds the registry. */
    public Step remove(Connection connection, Table table, @Nullable Object after) throws SQLException {
        Sql past = after == null ? Sql.TRUE : db.sql(table.order + " > ?", after);
        Object end = db.sql(
                        "SELECT " + (table == Table.CLAIM ? "{time claimed_at}" : table.order) + " FROM "
                                + table.sqlName() + " WHERE ? ORDER BY " + table.order + " LIMIT 1 OFFSET ?",
                        past,
                        STRETCH)
                .first(connection, row -> table == Table.CLAIM ? Columns.instant(row, 1) : value(row, 1))
                .orElse(null);
        Query found = db.sql(
                "SELECT " + String.join(", ", table.key) + " FROM " + table.sqlName() + " WHERE ? AND ? AND "
                        + (table == Table.ENDPOINT ? table.marked : "{tenant " + table.marked + "}") + " = ? LIMIT ?",
                past,
                end == null ? Sql.TRUE : db.sql(table.order + " <= ?", end),
                tenant,
                Portions.SIZE);
        List<List<Object>> rows = found.all(connection, row -> {
            List<Object> key = new ArrayList<>();
            while (key.size() < table.key.size()) {
                key.add(value(row, key.size() + 1));
            }
            return key;
        });
        if (table == Table.LOG) {
            blank(connection, rows.stream().map(row -> (Long) row.get(0)).toList());
        } else {
            delete(connection, table, rows);
        }
        return rows.size() == Portions.SIZE
                ? new Step(rows.size(), after, true)
                : new Step(rows.size(), end, end != null);
    }

    /** The log's positions must have no gaps. So a row stays until it is pruned, empty and in a bucket that no lane has. */
    private void blank(Connection connection, List<Long> positions) throws SQLException {
        Map<Integer, List<Long>> owed = db.sql(
                        "SELECT subscription_id, position FROM waybill_pending {index PRIMARY} WHERE position IN ?",
                        Sql.list(positions))
                .groups(connection, row -> row.getInt(1), row -> row.getLong(2));
        for (Map.Entry<Integer, List<Long>> each : owed.entrySet()) {
            pending.release(connection, each.getKey(), each.getValue());
        }
        new DeliveryLog(db).removeOfEvents(connection, positions);
        Sql nothing = db.sql("""
                bucket = -1, event_id = '', source = '', type = '', {quoted key} = NULL, key_version = NULL,
                sender_version = NULL, content_type = '', headers = NULL, ?""", db.setPayload(new byte[0]));
        new NumberedRows(db, "waybill_log", "position", Sql.TRUE).update(connection, positions, nothing);
    }

    /** By primary key, since a DELETE that searched would lock other tenants' rows on its way. */
    private void delete(Connection connection, Table table, List<List<Object>> rows) throws SQLException {
        String oneRow = String.join(" = ? AND ", table.key) + " = ?";
        for (List<List<Object>> some : Portions.of(rows, 100)) {
            db.sql(
                            "DELETE FROM " + table.sqlName() + " WHERE ?",
                            Sql.join(" OR ", some, row -> db.sql(oneRow, row.toArray())))
                    .execute(connection);
        }
    }

    private static Object value(ResultSet row, int column) throws SQLException {
        int type = row.getMetaData().getColumnType(column);
        return type == Types.BIGINT || type == Types.INTEGER
                ? Long.valueOf(row.getLong(column))
                : Columns.text(row, column);
    }
}
