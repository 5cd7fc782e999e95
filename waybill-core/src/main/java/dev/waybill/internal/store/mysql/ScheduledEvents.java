package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.LogStore.Limit;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Publishing the scheduled events that are due. It waits for no lock that an application's transaction may hold. */
record ScheduledEvents(MySqlDialect db, Claims claims, Keys keys, Batches batches) {
    private static final int MAX_BUSY_KEYS = 1000;

    private record Due(String id, String source, @Nullable String key, boolean ownId, int size) {
        List<String> identity() {
            return List.of(id, source);
        }
    }

    /** One node does this at a time, which keeps a key's events in their order. */
    int publishDue(Connection connection, Limit limit) throws SQLException {
        return db.transaction(connection, Dialect.SHORT, Duration.ofSeconds(1), () -> {
            if (!db.tryLock(connection, "scheduled")) {
                return 0;
            }
            Set<String> busyKeys = new HashSet<>();
            int known;
            do {
                known = busyKeys.size();
                List<Due> free = lockFree(connection, lockDue(connection, limit, busyKeys), busyKeys);
                if (!free.isEmpty()) {
                    publish(connection, free);
                    return free.size();
                }
            } while (busyKeys.size() > known && busyKeys.size() < MAX_BUSY_KEYS);
            return 0;
        });
    }

    private List<Due> lockDue(Connection connection, Limit limit, Set<String> busyKeys) throws SQLException {
        Sql notBusy = busyKeys.isEmpty()
                ? Sql.of("TRUE")
                : Sql.of("(`key` IS NULL OR `key` NOT IN (?))", Sql.join(", ", busyKeys, key -> Sql.of("?", key)));
        List<Due> due = db.sql("""
                        SELECT event_id, source, `key`, own_id, size FROM waybill_scheduled FORCE INDEX (by_due)
                        WHERE due_at <= UTC_TIMESTAMP(6) AND ? ORDER BY due_at, seq LIMIT ? FOR UPDATE SKIP LOCKED""", notBusy, limit.events())
                .all(
                        connection,
                        row -> new Due(
                                Columns.text(row, 1),
                                Columns.text(row, 2),
                                Columns.optionalText(row, 3),
                                row.getBoolean(4),
                                row.getInt(5)));
        return due.isEmpty()
                ? due
                : Portions.of(due, limit.events(), Due::size, limit.bytes()).get(0);
    }

    /** Returns the events whose keys and claims could be locked, and notes the keys of the others. */
    private List<Due> lockFree(Connection connection, List<Due> due, Set<String> busyKeys) throws SQLException {
        if (due.isEmpty()) {
            return due;
        }
        Set<List<String>> busyClaims = claims(connection, due, "");
        busyClaims.removeAll(claims(connection, due, "FOR UPDATE SKIP LOCKED"));
        busyKeys.addAll(keys.lockFree(connection, keysOf(due)));
        busyKeys.addAll(keysOf(due.stream()
                .filter(event -> busyClaims.contains(event.identity()))
                .toList()));
        return due.stream()
                .filter(event -> !busyClaims.contains(event.identity()) && !busyKeys.contains(event.key()))
                .toList();
    }

    private Set<List<String>> claims(Connection connection, List<Due> due, String locking) throws SQLException {
        return new HashSet<>(db.sql("""
                        SELECT event_id, source FROM ? i STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                          ON consumer = ? AND event_id = FROM_BASE64(i.a) AND source = FROM_BASE64(i.b) ?""", ownIds(due), Claims.PUBLISH, Sql.of(locking))
                .all(connection, row -> List.of(Columns.text(row, 1), Columns.text(row, 2))));
    }

    private void publish(Connection connection, List<Due> due) throws SQLException {
        Sql rows = db.sql("""
                ? i STRAIGHT_JOIN waybill_scheduled FORCE INDEX (PRIMARY)
                  ON event_id = FROM_BASE64(i.a) AND source = FROM_BASE64(i.b)""", Lists.ofNames(due, Due::identity));
        // Sorted here, since the server would have to sort the payloads too.
        Map<List<String>, OutgoingEvent> events = new HashMap<>();
        db.sql(
                        "SELECT event_id, source, type, `key`, {time COALESCE(occurred_at, due_at)}, content_type, headers, payload FROM ?",
                        rows)
                .all(connection, ScheduledEvents::event)
                .forEach(event -> events.put(List.of(event.id(), event.source()), event));
        batches.write(
                connection,
                due.stream()
                        .map(event -> Objects.requireNonNull(events.get(event.identity())))
                        .toList());
        // The claim window starts now, however long the event has waited.
        claims.renew(
                connection,
                due.stream()
                        .filter(Due::ownId)
                        .map(event -> new Claims.Id(event.source(), event.id()))
                        .toList());
        db.sql("DELETE waybill_scheduled FROM ?", rows).execute(connection);
    }

    private static OutgoingEvent event(ResultSet row) throws SQLException {
        return new OutgoingEvent(
                Columns.text(row, 1),
                false,
                Columns.text(row, 2),
                Columns.text(row, 3),
                Columns.optionalText(row, 4),
                Columns.instant(row, 5),
                Columns.text(row, 6),
                Columns.optionalText(row, 7),
                row.getBytes(8),
                null,
                null,
                false,
                null,
                0,
                List.of());
    }

    private static Sql ownIds(List<Due> due) {
        return Lists.ofNames(due.stream().filter(Due::ownId).toList(), Due::identity);
    }

    private static List<String> keysOf(List<Due> due) {
        return due.stream().map(Due::key).filter(Objects::nonNull).distinct().toList();
    }
}
