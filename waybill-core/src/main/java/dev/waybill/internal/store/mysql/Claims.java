package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.Wants;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** Taking claims. It never uses INSERT IGNORE, which would hide other errors too. */
record Claims(MySqlDialect db, Server server) {
    static final String PUBLISH = "publish";

    /** An event's identity. */
    record Id(String source, String id) {
        static Id of(OutgoingEvent event) {
            return new Id(event.source(), event.id());
        }

        /** A table with the source in {@code a} and the id in {@code b}. */
        static Sql table(List<Id> ids) {
            return Lists.ofNames(ids, id -> List.of(id.source(), id.id()));
        }
    }

    /** Returns the indexes of those that were claimed before, or that repeat an earlier one. */
    BitSet take(Connection connection, String consumer, List<Id> ids) throws SQLException {
        return take(connection, consumer, ids, Map.of());
    }

    /** Like {@link #take}, and gives each new claim its event's fingerprint. */
    BitSet takeFor(Connection connection, String consumer, List<OutgoingEvent> events) throws SQLException {
        Map<Id, byte[]> fingerprints = new HashMap<>();
        events.forEach(event -> fingerprints.putIfAbsent(Id.of(event), event.fingerprint()));
        return take(connection, consumer, events.stream().map(Id::of).toList(), fingerprints);
    }

    /** The events whose publishers' claims, which this transaction has locked, are for another type or key. */
    List<OutgoingEvent> differing(Connection connection, List<OutgoingEvent> events) throws SQLException {
        Map<Id, byte[]> stored = new HashMap<>();
        for (List<Id> portion : Portions.of(events.stream().map(Id::of).toList())) {
            // With a lock, since a claim may be newer than the snapshot.
            server.onLatestRows(query(
                            "SELECT source, event_id, fingerprint FROM ? WHERE fingerprint IS NOT NULL LOCK IN SHARE MODE",
                            published(portion)))
                    .all(
                            connection,
                            row -> Map.entry(new Id(Columns.text(row, 1), Columns.text(row, 2)), row.getBytes(3)))
                    .forEach(claim -> stored.put(claim.getKey(), claim.getValue()));
        }
        return events.stream()
                .filter(event -> stored.containsKey(Id.of(event))
                        && !Arrays.equals(stored.get(Id.of(event)), event.fingerprint()))
                .toList();
    }

    /** Makes a publisher's claim stand for the event that has replaced a waiting one. */
    void passTo(Connection connection, OutgoingEvent event) throws SQLException {
        server.onLatestRows(db.sql(
                        "UPDATE waybill_claim SET fingerprint = ? WHERE consumer = ? AND source = ? AND event_id = ?",
                        event.fingerprint(),
                        PUBLISH,
                        event.source(),
                        event.id()))
                .execute(connection);
    }

    private BitSet take(Connection connection, String consumer, List<Id> ids, Map<Id, byte[]> fingerprints)
            throws SQLException {
        // Sorted, so that two such calls cannot deadlock with each other.
        List<Id> sorted = ids.stream()
                .distinct()
                .sorted(Comparator.comparing(Id::source).thenComparing(Id::id))
                .toList();
        Set<Id> fresh = new HashSet<>();
        for (List<Id> portion : Portions.of(sorted)) {
            fresh.addAll(insert(connection, consumer, portion, fingerprints));
        }
        BitSet claimedBefore = new BitSet();
        for (int i = 0; i < ids.size(); i++) {
            claimedBefore.set(i, !fresh.remove(ids.get(i)));
        }
        return claimedBefore;
    }

    /** Frees an id that a publisher has claimed. */
    void release(Connection connection, Id id) throws SQLException {
        server.onLatestRows(db.sql(
                        "DELETE FROM waybill_claim WHERE consumer = ? AND source = ? AND event_id = ?",
                        PUBLISH,
                        id.source(),
                        id.id()))
                .execute(connection);
    }

    void recordCancellation(Connection connection, Id id) throws SQLException {
        server.onLatestRows(db.sql("""
                INSERT INTO waybill_claim (consumer, source, event_id, claimed_at) VALUES (?, ?, ?, UTC_TIMESTAMP(6))
                ON DUPLICATE KEY UPDATE claimed_at = UTC_TIMESTAMP(6)""", PublishStore.cancellationOf(id.id()), id.source(), id.id()))
                .execute(connection);
    }

    /**
     * Starts the window of publishers' claims anew. It leaves out a claim that another transaction shares or waits for,
     * since raising a shared lock on that one would deadlock.
     */
    void renew(Connection connection, List<Id> ids) throws SQLException {
        for (List<Id> portion : Portions.of(ids)) {
            List<Id> locked = server.onLatestRows(
                            query("SELECT source, event_id FROM ? FOR UPDATE SKIP LOCKED", published(portion)))
                    .all(connection, row -> new Id(Columns.text(row, 1), Columns.text(row, 2)));
            server.onLatestRows(query("UPDATE ? SET claimed_at = UTC_TIMESTAMP(6)", published(locked)))
                    .execute(connection);
        }
    }

    /** Claims events of the log, whether or not they are claimed already. Only for READ COMMITTED. */
    void ensure(Connection connection, int subscription, List<Long> positions) throws SQLException {
        for (List<Long> portion : Portions.of(positions)) {
            db.sql("""
                    INSERT INTO waybill_claim (consumer, source, event_id, claimed_at)
                    SELECT ?, l.source, l.event_id, UTC_TIMESTAMP(6)
                    FROM ? i STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n
                    ON DUPLICATE KEY UPDATE mark = mark""", Wants.consumer(subscription), Lists.ofNumbers(portion)).execute(connection);
        }
    }

    void giveBack(Connection connection, int subscription, List<Long> positions) throws SQLException {
        for (List<Long> portion : Portions.of(positions)) {
            db.sql("""
                    DELETE waybill_claim
                    FROM ? i STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n
                    STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                      ON consumer = ? AND waybill_claim.source = l.source AND waybill_claim.event_id = l.event_id""", Lists.ofNumbers(portion), Wants.consumer(subscription)).execute(connection);
        }
    }

    private Sql published(List<Id> ids) {
        return db.sql("""
                ? i STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                  ON consumer = ? AND source = FROM_BASE64(i.a) AND event_id = FROM_BASE64(i.b)""", Id.table(ids), PUBLISH);
    }

    /** A new row counts 1 and gets the mark. An old one counts 2 and gets another. Returns the new ones. */
    private List<Id> insert(Connection connection, String consumer, List<Id> ids, Map<Id, byte[]> fingerprints)
            throws SQLException {
        long mark = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        Sql rows = Sql.join(
                ", ",
                ids,
                id -> Sql.of(
                        "(?, ?, ?, UTC_TIMESTAMP(6), ?, ?)",
                        consumer,
                        id.source(),
                        id.id(),
                        mark,
                        fingerprints.get(id)));
        int count = server.onLatestRows(db.sql("""
                INSERT INTO waybill_claim (consumer, source, event_id, claimed_at, mark, fingerprint) VALUES ?
                ON DUPLICATE KEY UPDATE mark = ?""", rows, -mark)).execute(connection);
        if (count == ids.size() || count == 2 * ids.size()) {
            return count == ids.size() ? ids : List.of();
        }
        return db.sql("""
                        SELECT source, event_id FROM ? i STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                          ON consumer = ? AND source = FROM_BASE64(i.a) AND event_id = FROM_BASE64(i.b)
                        WHERE mark = ?""", Id.table(ids), consumer, mark)
                .all(connection, row -> new Id(Columns.text(row, 1), Columns.text(row, 2)));
    }
}
