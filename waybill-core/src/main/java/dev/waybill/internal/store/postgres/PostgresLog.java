package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.integers;
import static dev.waybill.internal.store.postgres.PostgresDriver.listOf;
import static dev.waybill.internal.store.postgres.PostgresDriver.longs;

import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.jdbc.Query;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class PostgresLog implements LogStore {

    private final Prepared sequence;
    private final Prepared sequenceAndFetch;
    private final Prepared poll;
    private final Prepared stillOpen;
    private final Prepared publishDue;
    private final Prepared send;

    PostgresLog(PostgresDialect db) {
        sequence = db.committing("""
                SELECT o_moved, o_unfinished, o_head, o_open, o_types, o_bucket_masks, o_scheduled_in_ms
                FROM waybill_sequence(?, ?, ?, ?, ?, ?)""");
        // After the commit, so that a client that does not read the events cannot keep the sequencer's lock.
        sequenceAndFetch = new Prepared(sequence.text() + db.render("; SELECT * FROM waybill_fetch(? - 1)"));
        poll = db.committing("""
                SELECT o_head, o_behind, o_subscription, o_first_bucket, o_last_bucket, o_due_in_ms, o_split_off, o_slow,
                       o_tenant
                FROM waybill_poll(?, ?, ?, ?)""");
        stillOpen = db.committing("""
                SELECT t FROM unnest(?::bigint[]) t
                WHERE NOT pg_visible_in_snapshot(t::text::xid8, pg_current_snapshot())""");
        publishDue = db.committing("SELECT waybill_publish_due(?, ?)");
        send = db.committing("SELECT waybill_notify(?)");
    }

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
        Query query = fetch
                ? sequenceAndFetch.with(seen, longs(tickets), sweep, limit.events(), limit.bytes(), message, seen)
                : sequence.with(seen, longs(tickets), sweep, limit.events(), limit.bytes(), message);
        return query.call(
                connection,
                results -> new Fetch(results.whole(PostgresLog::readSequenced), results.next(PostgresLog::fetched)));
    }

    @Override
    public Poll poll(
            Connection connection, Collection<Integer> subscriptions, boolean sweep, Duration pollInterval, int window)
            throws SQLException {
        return poll.with(integers(subscriptions), sweep, pollInterval.toMillis(), window)
                .read(connection, PostgresLog::readPoll);
    }

    @Override
    public int publishDue(Connection connection, Limit limit) throws SQLException {
        return publishDue.with(limit.events(), limit.bytes()).one(connection, row -> row.getInt(1));
    }

    @Override
    public Set<Long> stillOpen(Connection connection, Collection<Long> tickets) throws SQLException {
        return Set.copyOf(stillOpen.with(longs(tickets)).all(connection, row -> row.getLong(1)));
    }

    @Override
    public void send(Connection connection, String message) throws SQLException {
        send.with(message).execute(connection);
    }

    private static Sequenced readSequenced(ResultSet row) throws SQLException {
        row.next();
        return new Sequenced(
                row.getInt(1),
                row.getBoolean(2),
                row.getLong(3),
                Set.copyOf(listOf(row.getArray(4), Long[].class)),
                arrivals(row.getArray(5), row.getArray(6)),
                Columns.millis(row, 7));
    }

    private static Fetched fetched(ResultSet row) throws SQLException {
        return new Fetched(
                Columns.event(row, row.getLong(1), 4), row.getInt(2), row.getBoolean(3), Columns.instant(row, 15));
    }

    private static Poll readPoll(ResultSet rows) throws SQLException {
        rows.next();
        long head = rows.getLong(1);
        boolean outboxHasEvents = rows.getBoolean(2);
        Duration scheduledIn = Columns.millis(rows, 6);
        List<LaneState> lanes = new ArrayList<>();
        while (rows.next()) {
            lanes.add(new LaneState(
                    rows.getInt(3),
                    rows.getInt(4),
                    BucketRange.of(rows.getInt(4), rows.getInt(5)),
                    Columns.text(rows, 9),
                    rows.getBoolean(2),
                    Columns.millis(rows, 6),
                    rows.getBoolean(7),
                    rows.getBoolean(8)));
        }
        return new Poll(head, outboxHasEvents, scheduledIn, lanes);
    }

    private static @Nullable Map<String, Long> arrivals(@Nullable Array typeArray, @Nullable Array maskArray)
            throws SQLException {
        if (typeArray == null) {
            return null;
        }
        List<String> types = listOf(typeArray, String[].class);
        List<Long> masks = listOf(maskArray, Long[].class);
        Map<String, Long> arrivals = new HashMap<>();
        for (int i = 0; i < types.size(); i++) {
            arrivals.put(types.get(i), masks.get(i));
        }
        return arrivals;
    }
}
