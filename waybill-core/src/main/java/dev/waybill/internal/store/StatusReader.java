package dev.waybill.internal.store;

import dev.waybill.Status;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads the status once. It looks at a bounded number of rows, and estimates a larger backlog from a sample. */
final class StatusReader {

    private static final int MAX_LOG_ROWS = 200_000;
    private static final int FEWEST_LOG_ROWS = 10_000;
    private static final int MAX_PENDING_ROWS = 300_000;
    private static final int MAX_OUTBOX_ROWS = 50_000;

    private static final int PENDING_SAMPLE = 10_000;

    private static final String FAILED = "state = 'failed'";

    /**
     * Events that a subscription has yet to reach.
     *
     * @param stuckSince since when they have waited with no progress being made
     */
    private record Backlog(
            double events,
            boolean exact,
            @Nullable Instant oldest,
            @Nullable Instant stuckSince) {

        static final Backlog NONE = new Backlog(0, true, null, null);

        Backlog plus(Backlog other) {
            return new Backlog(
                    events + other.events,
                    exact && other.exact,
                    earlier(oldest, other.oldest),
                    earlier(stuckSince, other.stuckSince));
        }
    }

    private record Pending(
            long active,
            long waiting,
            long failed,
            long retrying,
            long first,
            @Nullable Instant dueAt,
            @Nullable Instant outageSince,
            int mostFailures,
            long firstFailedTwice) {}

    /** The events of one type and source among the outbox's oldest. */
    private record Unsequenced(String type, boolean incoming, long events, Instant oldest, String source) {}

    private final Dialect db;
    private final Connection connection;
    private final TenantFilter whose;
    private final TenantBacklogs tenants = new TenantBacklogs();
    private final HistoryStore.Extent extent;

    /** How many of the log's rows are read for each subscription. Those that are far behind share the most. */
    private final long logRows;

    private final List<Unsequenced> outbox;

    /** How many events each of those stands for. */
    private final double outboxScale;

    private final boolean wholeOutbox;

    StatusReader(Dialect db, Connection connection, TenantFilter whose) throws SQLException {
        this.whose = whose;
        this.db = db;
        this.connection = connection;
        extent = new HistoryStore(db).extent(connection);
        long behind = db.sql(
                        "SELECT COUNT(DISTINCT subscription_id) FROM waybill_cursor WHERE position < ?",
                        extent.head() - FEWEST_LOG_ROWS)
                .number(connection);
        logRows = Math.max(FEWEST_LOG_ROWS, MAX_LOG_ROWS / Math.max(1, behind));
        outbox = db.sql("""
                SELECT type, incoming, COUNT(*), {time MIN(published_at)}, source
                FROM (SELECT type, incoming, source, published_at FROM waybill_outbox ORDER BY seq LIMIT ?) oldest
                GROUP BY type, incoming, source""", MAX_OUTBOX_ROWS)
                .all(
                        connection,
                        row -> new Unsequenced(
                                Columns.text(row, 1),
                                row.getBoolean(2),
                                row.getLong(3),
                                Columns.instant(row, 4),
                                Columns.text(row, 5)));
        wholeOutbox = outbox.stream().mapToLong(Unsequenced::events).sum() < MAX_OUTBOX_ROWS;
        outboxScale = wholeOutbox
                ? 1
                : (double) db.sql("SELECT MAX(seq) - MIN(seq) + 1 FROM waybill_outbox")
                                .number(connection)
                        / MAX_OUTBOX_ROWS;
    }

    /** A subscription counts as paused if it is for this tenant. */
    Status read(@Nullable String reader) throws SQLException {
        List<Status.Subscription> subscriptions = new ArrayList<>();
        for (SubscriptionStore.Known each : SubscriptionStore.known(db, connection, Sql.TRUE)) {
            subscriptions.add(describe(each, reader));
        }
        subscriptions.sort(Comparator.comparing(Status.Subscription::name));
        Map<String, Long> setAside = db.sql(
                        "SELECT inbox, COUNT(*) FROM waybill_set_aside l WHERE ? GROUP BY inbox ORDER BY inbox",
                        whose.admitting(db))
                .map(connection, row -> Columns.text(row, 1), row -> row.getLong(2));
        return new Reports.Overview(
                extent.now(),
                List.copyOf(subscriptions),
                whose.isAll() ? List.copyOf(new RecurringStore(db).all(connection)) : List.of(),
                Collections.unmodifiableMap(setAside),
                extent.head(),
                extent.prunedUntil(),
                extent.retention(),
                extent.claimRetention(),
                Collections.unmodifiableMap(new TreeMap<>(db.tableBytes(connection, TableNames.GROWING))),
                tenants.largest(),
                Map.of());
    }

    private Status.Subscription describe(SubscriptionStore.Known known, @Nullable String reader) throws SQLException {
        Wants wants = Wants.of(db, connection, known.id());
        Cursors cursors = Cursors.of(db, connection, known.id());
        Instant movedAt = Collections.max(
                cursors.lanes().stream().map(Cursors.Lane::movedAt).toList());
        List<String> pausedTenants =
                cursors.of(whose).only(Cursors.Lane::paused).owners();
        boolean paused = known.paused() || (reader != null && pausedTenants.contains(reader));
        Pending pending = pending(known.id(), pausedTenants);
        shareOut(known.id(), pending.active(), "by_due", "due_at IS NOT NULL");
        shareOut(known.id(), pending.waiting(), "by_state", "{waiting}");
        shareOut(known.id(), pending.failed(), "by_state", FAILED);
        long next = cursors.of(whose).hindmost() + 1;
        Map<Long, Instant> sequenced = new HistoryStore(db)
                .sequencedAt(connection, List.of(pending.first(), next, pending.firstFailedTwice()));
        Backlog backlog = unsequenced(wants, movedAt)
                .plus(new Backlog(
                        (double) pending.active() + pending.waiting(),
                        Math.max(pending.active(), pending.waiting()) < MAX_PENDING_ROWS,
                        sequenced.get(pending.first()),
                        notBefore(pending.dueAt(), movedAt)));
        // An external listener's lanes only take events in, and share its progress.
        backlog = backlog.plus(ahead(wants, cursors.of(whose), known.kind() == Status.Kind.EXTERNAL ? movedAt : null));
        Instant now = extent.now();
        Instant patientSince = now.minus(known.patience());
        Instant neededSince = earlier(sequenced.get(pending.first()), sequenced.get(next));
        return new Reports.Standing(
                known.name(),
                known.kind(),
                wants.texts(),
                known.lanes(),
                paused,
                pausedTenants,
                known.abandoned(),
                !paused && isBefore(backlog.stuckSince(), patientSince),
                pending.outageSince(),
                Math.round(backlog.events()),
                backlog.exact(),
                Columns.between(backlog.oldest(), now),
                pending.retrying(),
                pending.waiting(),
                pending.failed(),
                movedAt,
                isBefore(neededSince, patientSince) && isBefore(neededSince, now.minus(extent.retention())),
                pending.mostFailures(),
                Columns.between(sequenced.get(pending.firstFailedTwice()), now));
    }

    /** One pass over the log serves all the lanes. */
    private Backlog ahead(Wants wants, Cursors cursors, @Nullable Instant sharedProgress) throws SQLException {
        List<Cursors.Lane> lanes =
                cursors.only(lane -> lane.position() < extent.head()).lanes();
        if (lanes.isEmpty()) {
            return Backlog.NONE;
        }
        SortedSet<Long> marks = new TreeSet<>(List.of(extent.head()));
        lanes.forEach(lane -> marks.add(lane.position()));
        LogSample sample = LogSample.of(marks, logRows);
        Sql wanted = Sql.of("? AND ?", wants.type(), whose.admitting(db));
        Sql rows = Sql.join(
                " UNION ALL ",
                sample.stretches(),
                stretch -> db.sql("""
                SELECT ? AS weight, position, bucket, source, sequenced_at FROM waybill_log l {index PRIMARY}
                WHERE l.position > ? AND l.position <= ? AND ?""", stretch.weight(), stretch.after(), stretch.through(), wanted));
        Sql owner = Sql.join(
                " ",
                IntStream.range(0, lanes.size()).boxed().toList(),
                i -> Sql.of(
                        "WHEN l.position > ? AND ? THEN " + i,
                        lanes.get(i).position(),
                        lanes.get(i).owns(db)));
        Query query = db.sql("""
                SELECT lane, source, SUM(weight), {time MIN(sequenced_at)}
                FROM (SELECT CASE ? END AS lane, source, weight, sequenced_at FROM (?) l) owned
                GROUP BY lane, source""", owner, rows);
        boolean exact = sample.isWhole() && marks.first() >= wants.plainAfter();
        return query
                .all(connection, row -> {
                    Long number = Columns.optionalLong(row, 1);
                    if (number == null) {
                        return Backlog.NONE;
                    }
                    Cursors.Lane lane = lanes.get(number.intValue());
                    return counted(
                            Columns.text(row, 2),
                            row.getDouble(3) / LogSample.WHOLE,
                            Columns.instant(row, 4),
                            lane.paused() ? extent.now() : Objects.requireNonNullElse(sharedProgress, lane.movedAt()));
                })
                .stream()
                .reduce(new Backlog(0, exact, null, null), Backlog::plus);
    }

    private Backlog unsequenced(Wants wants, Instant movedAt) {
        Backlog backlog = new Backlog(0, wholeOutbox, null, null);
        for (Unsequenced some : outbox) {
            if (whose.admits(some.source())
                    && wants.includes(some.type(), some.incoming(), Long.MAX_VALUE, some.oldest())) {
                backlog = backlog.plus(counted(some.source(), some.events() * outboxScale, some.oldest(), movedAt));
            }
        }
        return backlog;
    }

    private Backlog counted(String source, double events, Instant oldest, Instant movedAt) {
        tenants.add(TenantMark.in(source).name(), events, false);
        return new Backlog(events, true, oldest, notBefore(oldest, movedAt));
    }

    /** Shares so many of a subscription's pending rows out among the tenants, as a sample of them is. */
    private void shareOut(int subscription, long events, String index, String state) throws SQLException {
        if (events == 0) {
            return;
        }
        Query query = db.sql(
                "SELECT tenant, COUNT(*) FROM (SELECT tenant FROM waybill_pending p {index " + index
                        + "} WHERE subscription_id = ? AND " + state + " AND ? LIMIT ?) sampled GROUP BY tenant",
                subscription,
                whose.admittingPending(),
                PENDING_SAMPLE);
        double scale = Math.max(1, (double) events / PENDING_SAMPLE);
        query.map(connection, row -> Columns.text(row, 1), row -> row.getLong(2))
                .forEach((tenant, count) -> tenants.add(tenant, count * scale, state.equals(FAILED)));
    }

    /** A position that there is none of is 0. */
    private Pending pending(int subscription, List<String> pausedTenants) throws SQLException {
        Sql theirs = whose.admittingPending();
        Query query = db.sql(
                """
                SELECT active.events, waiting.events, failed.events, active.retrying,
                       LEAST(COALESCE(active.oldest, waiting.oldest, failed.oldest),
                             COALESCE(waiting.oldest, failed.oldest, active.oldest),
                             COALESCE(failed.oldest, active.oldest, waiting.oldest)),
                       {time active.due_at}, {time active.outage_since}, active.most_failures, active.first_failed_twice
                FROM (SELECT COUNT(*) AS events, COUNT(tried) AS retrying, MIN(position) AS oldest,
                             MIN(CASE WHEN ? THEN due_at END) AS due_at, MIN(outage_since) AS outage_since,
                             MAX(failures) AS most_failures,
                             MIN(CASE WHEN failures >= 2 THEN position END) AS first_failed_twice
                      FROM (SELECT position, tenant, due_at, outage_since, CASE WHEN error IS NOT NULL THEN 1 END AS tried,
                                   CASE WHEN state = 'running' THEN attempts - 1 ELSE attempts END AS failures
                            FROM waybill_pending p {index by_due}
                            WHERE subscription_id = ? AND due_at IS NOT NULL AND ? ORDER BY due_at LIMIT ?) some_active
                ) active, (
                    SELECT COUNT(*) AS events, MIN(position) AS oldest
                    FROM (SELECT position FROM waybill_pending p {index by_state}
                          WHERE subscription_id = ? AND {waiting} AND ? LIMIT ?) some_waiting
                ) waiting, (
                    SELECT COUNT(*) AS events, MIN(position) AS oldest FROM waybill_pending p {index by_state}
                    WHERE subscription_id = ? AND state = 'failed' AND ?
                ) failed""",
                pausedTenants.isEmpty() ? Sql.TRUE : Sql.of("tenant NOT IN ?", Sql.list(pausedTenants)),
                subscription,
                theirs,
                MAX_PENDING_ROWS,
                subscription,
                theirs,
                MAX_PENDING_ROWS,
                subscription,
                theirs);
        return query.one(
                connection,
                row -> new Pending(
                        row.getLong(1),
                        row.getLong(2),
                        row.getLong(3),
                        row.getLong(4),
                        row.getLong(5),
                        Columns.optionalInstant(row, 6),
                        Columns.optionalInstant(row, 7),
                        row.getInt(8),
                        row.getLong(9)));
    }

    private static @Nullable Instant earlier(@Nullable Instant one, @Nullable Instant other) {
        return one == null || isBefore(other, one) ? other : one;
    }

    private static @Nullable Instant notBefore(@Nullable Instant time, Instant bound) {
        return isBefore(time, bound) ? bound : time;
    }

    private static boolean isBefore(@Nullable Instant time, Instant other) {
        return time != null && time.isBefore(other);
    }
}
