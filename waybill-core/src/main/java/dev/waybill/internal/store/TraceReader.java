package dev.waybill.internal.store;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.waybill.EventSummary;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What became of events. The outbox has no index but its order, so only its newest 200,000 rows are searched. */
record TraceReader(Dialect db, Connection connection, TenantFilter whose) {

    /** An event outside the log has position 0, and a scheduled one has the time that it is due. */
    private record Found(
            Reports.Summary event,
            int bucket,
            boolean incoming,
            @Nullable Instant dueAt) {}

    private record Dropped(
            Trace.State state,
            Instant at,
            @Nullable String error,
            @Nullable String actor,
            @Nullable String reason) {}

    private record Pending(
            String state,
            @Nullable Instant at,
            int attempts,
            @Nullable String error) {}

    /** By id or by key, newest first. */
    Trace read(@Nullable String id, @Nullable String key, long before, int limit) throws SQLException {
        HistoryStore history = new HistoryStore(db);
        List<Found> events = new ArrayList<>();
        if (before == Long.MAX_VALUE) {
            Sql byId = Sql.of("l.event_id = ? AND ?", id, whose.admitting(db));
            Sql scheduled = key == null
                    ? byId
                    : Sql.of("l.key IN ?", Sql.list(whose.formsIn(db, connection, "waybill_scheduled", "l.key", key)));
            Sql matches = key == null ? byId : whose.hasKey("l.key", key);
            events.addAll(db.sql("""
                    SELECT 0, event_id, source, type, l.key, 0, {time COALESCE(occurred_at, due_at)}, 0, FALSE, {time due_at}
                    FROM waybill_scheduled l WHERE ? ORDER BY seq + 0 DESC LIMIT ?""", scheduled, limit).all(connection, TraceReader::found));
            long outboxFrom =
                    db.sql("SELECT MAX(seq) - 200000 FROM waybill_outbox").number(connection);
            events.addAll(db.sql("""
                    SELECT 0, event_id, source, type, l.key, key_version, {time occurred_at}, 0, incoming, NULL
                    FROM waybill_outbox l WHERE seq > ? AND ? ORDER BY seq DESC LIMIT ?""", outboxFrom, matches, limit).all(connection, TraceReader::found));
        }
        HistoryStore.Walk walk = history.walk(connection, whose, id, key, 0, Math.max(0, before - 1), false);
        events.addAll(db.sql(
                        "SELECT " + Columns.SUMMARY + ", l.bucket, l.incoming, NULL FROM ? AND ? ORDER BY ? LIMIT ?",
                        walk.rows(),
                        whose.admitting(db),
                        walk.order(),
                        limit)
                .all(connection, TraceReader::found));

        List<SubscriptionStore.Known> subscriptions =
                new ArrayList<>(events.isEmpty() ? List.of() : SubscriptionStore.known(db, connection, Sql.TRUE));
        subscriptions.sort(Comparator.comparing(SubscriptionStore.Known::name));
        List<List<Trace.Fate>> fates = new ArrayList<>();
        for (SubscriptionStore.Known subscription : subscriptions) {
            fates.add(fates(subscription, events));
        }
        return new Reports.Traced(
                IntStream.range(0, events.size())
                        .<Trace.Journey>mapToObj(i -> new Reports.Route(
                                events.get(i).event(),
                                fates.stream().map(each -> each.get(i)).toList()))
                        .toList(),
                history.extent(connection).prunedUntil(),
                id != null && events.isEmpty() ? cancelledAt(id) : null);
    }

    /** A cancel removes the publisher's claim, so one that is there shows that the id was published afterwards. */
    private @Nullable Instant cancelledAt(String id) throws SQLException {
        Query query = db.sql("""
                SELECT MAX({time claimed_at}) FROM waybill_claim l {index PRIMARY}
                WHERE consumer = ? AND event_id = ? AND ? AND NOT EXISTS (
                    SELECT 1 FROM waybill_claim p WHERE p.consumer = ? AND p.source = l.source AND p.event_id = l.event_id
                )""", PublishStore.cancellationOf(id), id, whose.admitting(db), "publish");
        return query.one(connection, row -> Optional.ofNullable(Columns.optionalInstant(row, 1)))
                .orElse(null);
    }

    /** In the order of the events. */
    private List<Trace.Fate> fates(SubscriptionStore.Known subscription, List<Found> events) throws SQLException {
        int id = subscription.id();
        Wants wants = Wants.of(db, connection, id);
        Cursors cursors = Cursors.of(db, connection, id);
        Sql positions =
                Sql.list(events.stream().map(each -> each.event().position()).toList());
        Map<Long, Pending> pendingRows = pending(id, positions);
        Map<Long, Dropped> droppedRows = dropped(id, positions);
        Map<List<String>, Instant> claims = claims(id, events);
        Map<String, String> heads = heads(id, events);
        List<Trace.Fate> fates = new ArrayList<>();
        for (Found found : events) {
            Reports.Summary event = found.event();
            long position = event.position() == 0 ? Long.MAX_VALUE : event.position();
            Pending pending = pendingRows.get(position);
            Dropped dropped = droppedRows.get(position);
            Instant claimed = claims.get(List.of(event.storedSource(), event.id()));
            String head = heads.get(event.storedKey());
            Trace.State state;
            Instant at = null;
            if (dropped != null) {
                state = dropped.state();
                at = dropped.at();
            } else if (claimed != null) {
                state = Trace.State.APPLIED;
                at = claimed;
            } else if (pending != null) {
                state = !pending.state().equals("due")
                        ? Trace.State.valueOf(pending.state().toUpperCase(Locale.ROOT))
                        : pending.error() == null ? Trace.State.QUEUED : Trace.State.RETRYING;
                at = pending.at();
            } else if (!wants.includes(event.type(), found.incoming(), position, event.time())) {
                state = Trace.State.NOT_WANTED;
            } else if (found.dueAt() != null) {
                state = Trace.State.SCHEDULED;
                at = found.dueAt();
            } else if (position
                    > cursors.owner(
                                    found.bucket(),
                                    TenantMark.in(event.storedSource()).name())
                            .position()) {
                state = head == null ? Trace.State.QUEUED : Trace.State.WAITING;
            } else {
                // A relay leaves no claim.
                state = subscription.kind() == Status.Kind.RELAY ? Trace.State.APPLIED : Trace.State.NOT_WANTED;
            }
            fates.add(new Reports.Outcome(
                    subscription.name(),
                    state,
                    at,
                    pending == null ? 0 : pending.attempts(),
                    dropped != null ? dropped.error() : pending == null ? null : pending.error(),
                    state == Trace.State.WAITING ? head : null,
                    dropped == null ? null : dropped.actor(),
                    dropped == null ? null : dropped.reason()));
        }
        return fates;
    }

    private Map<Long, Pending> pending(int subscription, Sql positions) throws SQLException {
        Query query = db.sql("""
                SELECT position, state, {time CASE WHEN state = 'due' THEN due_at ELSE failed_at END}, attempts, {text error}
                FROM waybill_pending {index PRIMARY} WHERE position IN ? AND subscription_id = ?""", positions, subscription);
        return query.map(
                connection,
                row -> row.getLong(1),
                row -> new Pending(
                        row.getString(2),
                        Columns.optionalInstant(row, 3),
                        row.getInt(4),
                        Columns.optionalText(row, 5)));
    }

    private Map<Long, Dropped> dropped(int subscription, Sql positions) throws SQLException {
        Query query = db.sql("""
                SELECT position, outcome = 'skipped', {time dropped_at}, {text error}, actor, reason
                FROM waybill_dropped d {index PRIMARY} LEFT JOIN waybill_action a ON a.id = d.action_id
                WHERE position IN ? AND subscription_id = ?""", positions, subscription);
        return query.map(
                connection,
                row -> row.getLong(1),
                row -> new Dropped(
                        row.getBoolean(2) ? Trace.State.SKIPPED : Trace.State.EXPIRED,
                        Columns.instant(row, 3),
                        Columns.optionalText(row, 4),
                        Columns.optionalText(row, 5),
                        Columns.optionalText(row, 6)));
    }

    /** By source and id. */
    private Map<List<String>, Instant> claims(int subscription, List<Found> events) throws SQLException {
        Map<String, List<String>> ids = events.stream()
                .map(Found::event)
                .collect(groupingBy(Reports.Summary::storedSource, mapping(EventSummary::id, toList())));
        Sql query = Sql.join(
                " UNION ALL ",
                ids.entrySet(),
                source -> db.sql("""
                SELECT source, event_id, {time claimed_at} FROM waybill_claim {index PRIMARY}
                WHERE consumer = ? AND source = ? AND event_id IN ?""", Wants.consumer(subscription), source.getKey(), Sql.list(source.getValue())));
        return db.sql("?", query)
                .map(
                        connection,
                        row -> List.of(Columns.text(row, 1), Columns.text(row, 2)),
                        row -> Columns.instant(row, 3));
    }

    /** The id of the event that each key's others wait behind, where there is one. */
    private Map<String, String> heads(int subscription, List<Found> events) throws SQLException {
        Map<String, String> heads = new HashMap<>();
        for (String key : events.stream()
                .map(each -> each.event().storedKey())
                .filter(Objects::nonNull)
                .distinct()
                .toList()) {
            Query query = db.sql("""
                    SELECT event_id FROM waybill_log WHERE position = (
                        SELECT position FROM waybill_pending {index by_key}
                        WHERE subscription_id = ? AND order_key {exactly ?} AND state <> 'waiting'
                        ORDER BY order_key, position LIMIT 1)""", subscription, key);
            query.first(connection, row -> Columns.text(row, 1)).ifPresent(id -> heads.put(key, id));
        }
        return heads;
    }

    private static Found found(ResultSet row) throws SQLException {
        return new Found(Columns.summary(row, 1), row.getInt(8), row.getBoolean(9), Columns.optionalInstant(row, 10));
    }
}
