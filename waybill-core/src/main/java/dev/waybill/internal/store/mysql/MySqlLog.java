package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.joining;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.mysql.MySqlDriver.Ascii;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

record MySqlLog(MySqlDialect db, ScheduledEvents scheduled) implements LogStore {

    private record Arrival(String type, long mask, @Nullable Fetched event) {}

    @Override
    public Fetch sequence(
            Connection connection,
            long seen,
            Collection<Long> tickets,
            boolean sweep,
            Limit limit,
            String message,
            boolean fetch)
            throws SQLException {
        boolean anyScheduled = tickets.stream().anyMatch(ticket -> ticket < 0);
        return db.sql(
                        MySqlDriver.NO_SAFE_UPDATES + "CALL waybill_sequence(?, ?, ?, ?, ?, ?, ?)",
                        seen,
                        tickets.isEmpty() ? null : Lists.json(tickets),
                        anyScheduled,
                        sweep,
                        limit.events(),
                        limit.bytes(),
                        fetch)
                .call(connection, results -> sequenced(results, seen, !tickets.isEmpty(), anyScheduled));
    }

    private static Fetch sequenced(Query.Results results, long seen, boolean anyTickets, boolean anyScheduled)
            throws SQLException {
        List<Long> committed = anyScheduled ? results.next(row -> row.getLong(1)) : List.of();
        Set<Long> open = new HashSet<>();
        Map<String, Long> arrivals = new HashMap<>();
        Sequenced result = results.next(row -> new Sequenced(
                        row.getInt(1),
                        row.getBoolean(2),
                        row.getLong(3),
                        open,
                        row.getBoolean(5) ? arrivals : null,
                        Columns.micros(row, 4)))
                .get(0);
        if (anyTickets) {
            open.addAll(results.next(row -> row.getLong(1)));
            committed.forEach(open::remove);
        }
        List<Fetched> fetched = new ArrayList<>();
        for (Arrival arrival : results.next(MySqlLog::arrival)) {
            Fetched event = arrival.event();
            if (event != null) {
                fetched.add(event);
            }
            if (event == null || event.event().position() > seen) {
                arrivals.merge(arrival.type(), arrival.mask(), (some, more) -> some | more);
            }
        }
        return new Fetch(result, fetched);
    }

    private static Arrival arrival(ResultSet row) throws SQLException {
        int bucket = row.getInt(2);
        Long position = Columns.optionalLong(row, 3);
        return new Arrival(
                Columns.text(row, 1),
                new BucketRange(bucket, bucket).mask(),
                position == null
                        ? null
                        : new Fetched(
                                Columns.event(row, position, 6), bucket, row.getBoolean(4), Columns.instant(row, 5)));
    }

    @Override
    public boolean sequencesInAutoCommit() {
        return true;
    }

    @Override
    public Poll poll(
            Connection connection, Collection<Integer> subscriptions, boolean sweep, Duration pollInterval, int window)
            throws SQLException {
        Ascii ids = new Ascii(subscriptions.stream().map(String::valueOf).collect(joining(",")));
        return db.sql("CALL waybill_poll(?, ?, ?, ?)", ids, sweep, pollInterval.toMillis(), window)
                .call(connection, MySqlLog::poll);
    }

    private static Poll poll(Query.Results results) throws SQLException {
        record Due(int subscription, @Nullable Duration in) {}
        List<LaneState> lanes = new ArrayList<>();
        Poll poll = results.next(row -> new Poll(row.getLong(1), row.getBoolean(2), Columns.micros(row, 3), lanes))
                .get(0);
        lanes.addAll(results.next(row -> new LaneState(
                row.getInt(1),
                row.getInt(2),
                BucketRange.of(row.getInt(2), row.getInt(3)),
                Columns.text(row, 7),
                row.getBoolean(4),
                null,
                row.getBoolean(5),
                row.getBoolean(6))));
        Map<Integer, @Nullable Duration> dueIn = new HashMap<>();
        while (results.hasNext()) {
            results.next(row -> new Due(row.getInt(1), Columns.micros(row, 2)))
                    .forEach(due -> dueIn.put(due.subscription(), due.in()));
        }
        lanes.replaceAll(lane -> new LaneState(
                lane.subscription(),
                lane.number(),
                lane.buckets(),
                lane.tenant(),
                lane.behind(),
                dueIn.get(lane.subscription()),
                lane.splitOff(),
                lane.slow()));
        return poll;
    }

    @Override
    public int publishDue(Connection connection, Limit limit) throws SQLException {
        return scheduled.publishDue(connection, limit);
    }

    /** A transaction is open while the row that it wrote is there and is not committed. */
    @Override
    public Set<Long> stillOpen(Connection connection, Collection<Long> tickets) throws SQLException {
        return db.sql("CALL waybill_find_tickets(?)", Lists.json(tickets)).call(connection, results -> {
            Set<Long> open = new HashSet<>(results.next(row -> row.getLong(1)));
            results.next(row -> row.getLong(1)).forEach(open::remove);
            return open;
        });
    }
}
