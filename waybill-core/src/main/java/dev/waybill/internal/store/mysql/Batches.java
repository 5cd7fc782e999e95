package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Sql;
import dev.waybill.internal.store.mysql.MySqlDriver.Ascii;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writing several events, or scheduled ones. Rows go as VALUES: INSERT SELECT can lock the table's counter. */
record Batches(MySqlDialect db, Server server, Claims claims, Keys keys, WaitingEvents waiting) {
    /** What a row takes at most beside its payload and headers, with its share of the statement's text. */
    static final int ROW_BYTES = 1600;

    /** The ticket of an append that found only repeats. */
    static final long NOTHING_WRITTEN = 0;

    private static final long STATEMENT_BYTES = 4 << 20;

    private record Caller(Ascii lastInsertId, boolean serializable, long revision) {}

    /** Writes all or nothing, leaving out repeated ids. Returns nothing if they were sealed by outdated marks. */
    Optional<Appended> append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        return Savepoint.around(connection, () -> {
            Caller caller = caller(connection);
            if (caller.revision() > OutgoingEvent.oldestRevision(events)) {
                return Optional.empty();
            }
            if (events.stream().anyMatch(OutgoingEvent::ownId)) {
                // Keys come before claims, as they do for a single event.
                SortedMap<String, Integer> unchanged = countByKey(events);
                unchanged.replaceAll((key, count) -> 0);
                keys.raise(connection, unchanged);
            }
            List<OutgoingEvent> fresh = withoutRepeats(connection, events, claim(connection, events));
            return Optional.of(new Appended(write(connection, fresh, caller), events.size() == 1 && fresh.isEmpty()));
        });
    }

    /** For an event that found its id claimed: writes it if that was by one that is still waiting. Returns the ticket. */
    long appendIfWaiting(Connection connection, OutgoingEvent event) throws SQLException {
        Caller caller = caller(connection);
        if (!caller.serializable() && waiting.hasGoneOut(connection, Claims.Id.of(event))) {
            if (!claims.differing(connection, List.of(event)).isEmpty()) {
                throw event.idIsReused();
            }
            return NOTHING_WRITTEN;
        }
        List<OutgoingEvent> alone = List.of(event);
        return Savepoint.around(connection, () -> write(connection, withoutRepeats(connection, alone, alone), caller));
    }

    /** Writes events whose ids are settled. */
    long write(Connection connection, List<OutgoingEvent> events) throws SQLException {
        return write(connection, events, caller(connection));
    }

    private long write(Connection connection, List<OutgoingEvent> events, Caller caller) throws SQLException {
        List<OutgoingEvent> now =
                events.stream().filter(event -> !event.isScheduled()).toList();
        schedule(connection, events.stream().filter(OutgoingEvent::isScheduled).toList());
        if (!now.isEmpty()) {
            toOutbox(connection, now);
        }
        long seq = query("SELECT LAST_INSERT_ID()").number(connection);
        // The application may go on to ask for the id of its own last row.
        query("DO LAST_INSERT_ID(CAST(? AS UNSIGNED))", caller.lastInsertId()).execute(connection);
        return events.isEmpty() ? NOTHING_WRITTEN : now.isEmpty() ? -seq : seq;
    }

    private Caller caller(Connection connection) throws SQLException {
        return db.sql(
                        "SELECT LAST_INSERT_ID(), ? = 'SERIALIZABLE', MAX(revision) FROM waybill_sealed_type",
                        Sql.of(server.mariaDb() ? "@@tx_isolation" : "@@transaction_isolation"))
                .one(connection, row -> new Caller(new Ascii(row.getString(1)), row.getBoolean(2), row.getLong(3)));
    }

    /** A scheduled event takes no key yet. */
    private static SortedMap<String, Integer> countByKey(List<OutgoingEvent> events) {
        SortedMap<String, Integer> counts = new TreeMap<>();
        events.stream()
                .filter(event -> !event.isScheduled())
                .map(OutgoingEvent::key)
                .filter(Objects::nonNull)
                .forEach(key -> counts.merge(key, 1, Integer::sum));
        return counts;
    }

    /** Returns those whose ids were claimed before. A scheduled event claims a generated one too, since it may come again. */
    private List<OutgoingEvent> claim(Connection connection, List<OutgoingEvent> events) throws SQLException {
        List<OutgoingEvent> claiming = events.stream()
                .filter(event -> event.ownId() || event.isScheduled())
                .toList();
        return claims.takeFor(connection, Claims.PUBLISH, claiming).stream()
                .mapToObj(claiming::get)
                .toList();
    }

    /** An id that was claimed before is no repeat if an event still waits under it. That one is removed. */
    private List<OutgoingEvent> withoutRepeats(
            Connection connection, List<OutgoingEvent> events, List<OutgoingEvent> claimedBefore) throws SQLException {
        List<Claims.Id> ids = claimedBefore.stream().map(Claims.Id::of).toList();
        Set<Claims.Id> replaced = waiting.remove(connection, ids);
        for (OutgoingEvent changed : claims.differing(connection, claimedBefore)) {
            if (!replaced.contains(Claims.Id.of(changed))) {
                throw changed.idIsReused();
            }
            claims.passTo(connection, changed);
        }
        claims.renew(connection, List.copyOf(replaced));
        Set<Claims.Id> repeated = new HashSet<>(ids);
        repeated.removeAll(replaced);
        return events.stream()
                .filter(event -> !repeated.contains(Claims.Id.of(event)))
                .toList();
    }

    private void toOutbox(Connection connection, List<OutgoingEvent> events) throws SQLException {
        Map<String, Long> versions = keys.advance(connection, countByKey(events));
        db.sql("""
                SELECT id FROM waybill_epoch WHERE id = MICROSECOND(UTC_TIMESTAMP(6)) DIV 500000 LOCK IN SHARE MODE""").execute(connection);
        for (List<OutgoingEvent> portion : portions(events)) {
            Sql rows = Sql.join(
                    ", ",
                    portion,
                    event -> Sql.of(
                            "(UTC_TIMESTAMP(6), COALESCE(?, UTC_TIMESTAMP(6)), ?, ?, ?, ?)",
                            event.time(),
                            event.key() == null ? null : versions.merge(event.key(), 1L, Long::sum),
                            event.incoming(),
                            event.senderVersion(),
                            content(event)));
            db.sql("""
                    INSERT INTO waybill_outbox (published_at, occurred_at, key_version, incoming, sender_version,
                        size, event_id, source, type, `key`, content_type, headers, payload)
                    VALUES ?""", rows).execute(connection);
        }
    }

    private void schedule(Connection connection, List<OutgoingEvent> events) throws SQLException {
        for (List<OutgoingEvent> portion : portions(events)) {
            Sql rows = Sql.join(
                    ", ",
                    portion,
                    event -> Sql.of(
                            "(?, ?, TRUE, ?)",
                            event.dueAt() == null
                                    ? Sql.of("UTC_TIMESTAMP(6) + INTERVAL ? MICROSECOND", event.delay())
                                    : event.dueAt(),
                            event.time(),
                            content(event)));
            // A row can be there without a claim, if an earlier release scheduled it under a generated id.
            server.onLatestRows(db.sql("""
                    REPLACE INTO waybill_scheduled (due_at, occurred_at, own_id,
                        size, event_id, source, type, `key`, content_type, headers, payload)
                    VALUES ?""", rows)).execute(connection);
        }
    }

    private List<List<OutgoingEvent>> portions(List<OutgoingEvent> events) {
        return Portions.of(
                events,
                Portions.SIZE,
                event -> size(event) + (long) ROW_BYTES,
                Math.min(STATEMENT_BYTES, server.roomForValues()));
    }

    private static Sql content(OutgoingEvent event) {
        return Sql.of(
                "?, ?, ?, ?, ?, ?, ?, ?",
                size(event),
                event.id(),
                event.source(),
                event.type(),
                event.key(),
                event.contentType(),
                event.headers(),
                event.payload());
    }

    private static int size(OutgoingEvent event) {
        String headers = event.headers();
        return event.payload().length + (headers == null ? 0 : headers.getBytes(UTF_8).length);
    }
}
