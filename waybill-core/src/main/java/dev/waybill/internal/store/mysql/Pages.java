package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneTenants;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.jdbc.Sql;
import dev.waybill.internal.store.mysql.PendingRows.Place;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reading a lane's next work. One query brings the small events whole; larger ones are fetched once they are chosen. */
record Pages(MySqlDialect db, PendingRows pending) {
    /** An event of the log as {@code l}, with the headers and payload of the same row as {@code content}. */
    private static final String EVENT =
            Columns.EVENT.replace("l.headers", "content.headers").replace("l.payload", "content.payload");

    private record Header(Page.Cursor cursor, long head, long through, boolean hasDue, long unsettled) {}

    private record Candidate(Page.Entry entry, int size) {}

    private record Due(long position, @Nullable String leadsKey) {}

    Page read(Connection connection, LaneRef lane, Page.Limits limits) throws SQLException {
        List<Candidate> found = new ArrayList<>();
        List<Header> headers = db.sql(
                        "CALL waybill_read(?, ?, ?, ?, ?, ?, ?)",
                        lane.subscription(),
                        lane.number(),
                        lane.ordered(),
                        limits.events(),
                        small(limits),
                        limits.scan(),
                        " " + String.join(" ", lane.patterns()) + " ")
                .call(connection, results -> {
                    List<Header> first = results.next(row -> header(row, lane));
                    found.addAll(results.next(Pages::candidate));
                    return first;
                });
        if (headers.isEmpty()) {
            return Page.NONE;
        }
        Header header = headers.get(0);
        if (header.unsettled() != 0) {
            throw new SQLException("A listener has committed by itself, perhaps in a procedure, and has not finished."
                    + " Its events from position " + header.unsettled() + " on may be claimed and not applied."
                    + " Check them, and then pause and resume the subscription.");
        }
        return header.hasDue()
                ? readBesidePending(connection, lane, limits, header)
                : page(connection, header, true, null, found, limits);
    }

    /** Goes on in the snapshot that the procedure left open. */
    private Page readBesidePending(Connection connection, LaneRef lane, Page.Limits limits, Header header)
            throws SQLException {
        Sql dueRows = db.sql(
                """
                waybill_pending FORCE INDEX (by_due)
                WHERE subscription_id = ? AND due_at IS NOT NULL AND bucket BETWEEN ? AND ? AND ? AND ?""",
                lane.subscription(),
                lane.firstBucket(),
                header.cursor().buckets().last(),
                header.cursor().tenants().including(Sql.of("tenant")),
                Sql.matches("type", lane.patterns()));
        Duration dueIn = query(
                        "SELECT TIMESTAMPDIFF(MICROSECOND, UTC_TIMESTAMP(6), due_at) FROM ? ORDER BY due_at LIMIT 1",
                        dueRows)
                .first(connection, row -> Objects.requireNonNull(Columns.micros(row, 1)))
                .orElse(null);
        boolean fromLog = dueIn == null
                || !dueIn.isZero()
                || (!limits.pendingFirst() && header.cursor().position() < header.head());
        List<Candidate> found = fromLog
                ? db.sql(
                                "CALL waybill_read_log(?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                lane.subscription(),
                                lane.firstBucket(),
                                header.cursor().buckets().last(),
                                header.cursor().tenants().only(),
                                header.cursor().tenants().without(),
                                header.cursor().position(),
                                header.through(),
                                lane.ordered(),
                                limits.events(),
                                small(limits))
                        .all(connection, Pages::candidate)
                : readPending(connection, lane, limits, due(connection, lane, dueRows, limits.events()));
        db.sql("CALL waybill_end(TRUE)").execute(connection);
        return page(connection, header, fromLog, dueIn, found, limits);
    }

    /** The due rows, oldest first. Those not tried yet are followed by the rows that wait behind them. */
    private List<Long> due(Connection connection, LaneRef lane, Sql dueRows, int limit) throws SQLException {
        List<Due> due = query("""
                SELECT position, IF(attempts = 0 AND error IS NULL AND NOT overtook, order_key, NULL)
                FROM ? AND due_at <= UTC_TIMESTAMP(6) ORDER BY due_at LIMIT ?""", dueRows, limit)
                .all(connection, row -> new Due(row.getLong(1), Columns.optionalText(row, 2)));
        List<Place> heads = new ArrayList<>();
        for (Due row : due) {
            if (row.leadsKey() != null) {
                heads.add(new Place(row.leadsKey(), row.position()));
            }
        }
        int each = heads.isEmpty() ? 0 : (limit - due.size() + heads.size() - 1) / heads.size();
        Map<String, List<Long>> followers =
                pending.after(connection, lane.subscription(), each == 0 ? List.of() : heads, each).stream()
                        .sorted(Comparator.comparingLong(Place::position))
                        .collect(groupingBy(Place::key, HashMap::new, mapping(Place::position, toList())));
        return due.stream()
                .flatMap(row -> Stream.concat(
                        Stream.of(row.position()), followers.getOrDefault(row.leadsKey(), List.of()).stream()))
                .limit(limit)
                .toList();
    }

    private List<Candidate> readPending(Connection connection, LaneRef lane, Page.Limits limits, List<Long> positions)
            throws SQLException {
        Map<Long, Candidate> found = new HashMap<>();
        db.sql("""
                        SELECT l.position, l.size, FALSE, attempts, attempts > 0 OR error IS NOT NULL, token,
                               TIMESTAMPDIFF(MICROSECOND, outage_since, UTC_TIMESTAMP(6)), ?, l.bucket
                        FROM ? STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n
                        LEFT JOIN waybill_log content FORCE INDEX (PRIMARY) ON content.position = IF(l.size <= ?, i.n, NULL)""", db.sql(EVENT), pending.at(lane.subscription(), positions), small(limits))
                .all(connection, Pages::candidate)
                .forEach(candidate -> found.put(candidate.entry().event().position(), candidate));
        return positions.stream()
                .takeWhile(found::containsKey)
                .map(position -> Objects.requireNonNull(found.get(position)))
                .toList();
    }

    private Page page(
            Connection connection,
            Header header,
            boolean fromLog,
            @Nullable Duration dueIn,
            List<Candidate> found,
            Page.Limits limits)
            throws SQLException {
        List<Page.Entry> entries = new ArrayList<>();
        List<Long> large = new ArrayList<>();
        long through = fromLog ? header.through() : header.cursor().position();
        long bytes = 0;
        boolean oversized = false;
        for (Candidate candidate : found) {
            long at = candidate.entry().event().position();
            int size = candidate.entry().held() ? 0 : candidate.size();
            bytes += size;
            oversized = size > limits.oversized();
            if (!oversized) {
                entries.add(candidate.entry());
                if (size > small(limits)) {
                    large.add(at);
                }
            }
            if (entries.size() == limits.events() || bytes >= limits.bytes()) {
                // A full page says nothing about the log beyond its last event.
                through = !fromLog ? through : oversized ? at - 1 : at;
                break;
            }
        }
        if (!large.isEmpty() && !fetchWhole(connection, entries, large)) {
            // Another node has done these and they are pruned, so the lane is to be read again.
            return new Page(header.cursor(), header.cursor().position(), true, true, false, dueIn, List.of());
        }
        return new Page(header.cursor(), through, fromLog, through < header.head(), oversized, dueIn, entries);
    }

    private boolean fetchWhole(Connection connection, List<Page.Entry> entries, List<Long> positions)
            throws SQLException {
        Map<Long, StoredEvent> whole = events(connection, positions);
        entries.replaceAll(entry -> new Page.Entry(
                whole.getOrDefault(entry.event().position(), entry.event()),
                entry.bucket(),
                entry.held(),
                entry.attempts(),
                entry.tried(),
                entry.unfinished(),
                entry.outage()));
        return whole.size() == positions.size();
    }

    /** Commits. Events of the log by position. */
    Map<Long, StoredEvent> events(Connection connection, List<Long> positions) throws SQLException {
        query("SET TRANSACTION ISOLATION LEVEL READ COMMITTED").execute(connection);
        List<StoredEvent> events = db.sql("""
                        SELECT l.position, ? FROM ? i STRAIGHT_JOIN waybill_log l FORCE INDEX (PRIMARY) ON l.position = i.n""", db.sql(Columns.EVENT), Lists.ofNumbers(positions))
                .all(connection, row -> Columns.event(row, row.getLong(1), 2));
        connection.commit();
        return events.stream().collect(toMap(StoredEvent::position, event -> event));
    }

    /** The size at which a whole page of events still keeps to its bytes. */
    private static int small(Page.Limits limits) {
        return limits.bytes() / limits.events();
    }

    private static Header header(ResultSet row, LaneRef lane) throws SQLException {
        long position = row.getLong(1);
        long head = row.getLong(3);
        Stamp stamp = new Stamp(0, row.getLong(2), null).anchoredAt(head, Columns.optionalInstant(row, 9), position);
        BucketRange buckets = BucketRange.of(lane.number(), row.getInt(5));
        return new Header(
                new Page.Cursor(
                        stamp,
                        position,
                        buckets,
                        LaneTenants.read(row, 11),
                        row.getInt(8),
                        row.getInt(10) == lane.patterns().size()),
                head,
                row.getLong(4),
                row.getBoolean(6),
                row.getLong(7));
    }

    private static Candidate candidate(ResultSet row) throws SQLException {
        return new Candidate(
                new Page.Entry(
                        Columns.event(row, row.getLong(1), 8),
                        row.getInt(19),
                        row.getBoolean(3),
                        row.getInt(4),
                        row.getBoolean(5),
                        Columns.optionalLong(row, 6),
                        Columns.micros(row, 7)),
                row.getInt(2));
    }
}
