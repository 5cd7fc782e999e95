package dev.waybill.internal.store.mysql;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a subscription's work lies. It reads a bounded number of rows, and scales a larger backlog from that part. */
record Backlogs(Namespace namespace) {
    private static final int MAX_LOG_ROWS = 200_000;
    private static final int MAX_PENDING_ROWS = 300_000;
    private static final int MAX_OUTBOX_ROWS = 50_000;

    /** @param stuckSince since when a lane has had events ahead of it and has not moved */
    record Ahead(
            long events,
            boolean exact,
            long firstNeeded,
            Instant movedAt,
            @Nullable Instant oldest,
            @Nullable Instant stuckSince) {}

    record Pending(
            long open,
            boolean exact,
            long waiting,
            long retrying,
            long failed,
            @Nullable Long first,
            @Nullable Instant dueAt,
            @Nullable Instant outageSince,
            int mostFailures,
            @Nullable Long firstFailedTwice) {}

    record Unsequenced(long events, boolean exact, @Nullable Instant oldest) {}

    /** The events of one type among the outbox's oldest. */
    record OutboxType(String type, boolean incoming, double events, boolean exact, Instant oldest) {}

    private record Lane(int first, int last, long position, Instant movedAt) {}

    /** How far ahead of its cursor each lane is looked at. */
    long span(Connection connection, long head) throws SQLException {
        long behind = namespace
                .sql("SELECT COUNT(*) FROM waybill_cursor WHERE position < ?", head)
                .number(connection);
        return Math.max(200, MAX_LOG_ROWS / (behind + 1));
    }

    Ahead ahead(Connection connection, Wants wants, long head, long span) throws SQLException {
        record Found(long events, @Nullable Instant oldest) {}
        List<Lane> lanes = namespace
                .sql(
                        "SELECT first_bucket, last_bucket, position, ? FROM waybill_cursor WHERE subscription_id = ?",
                        Columns.micros("moved_at"),
                        wants.subscription())
                .all(
                        connection,
                        row -> new Lane(row.getInt(1), row.getInt(2), row.getLong(3), Columns.instant(row, 4)));
        double events = 0;
        Instant oldest = null;
        Instant stuckSince = null;
        for (Lane lane : lanes.stream().filter(each -> each.position() < head).toList()) {
            Found found = namespace
                    .sql(
                            """
                            SELECT COUNT(*), ? FROM waybill_log l FORCE INDEX (PRIMARY)
                            WHERE l.position > ? AND l.position <= ? AND l.bucket BETWEEN ? AND ? AND ?""",
                            Columns.micros("MIN(sequenced_at)"),
                            lane.position(),
                            lane.position() + span,
                            lane.first(),
                            lane.last(),
                            wants.type())
                    .one(connection, row -> new Found(row.getLong(1), Columns.optionalInstant(row, 2)));
            events += found.events() * Math.max(1, (double) (head - lane.position()) / span);
            oldest = earlier(oldest, found.oldest());
            stuckSince = earlier(stuckSince, notBefore(found.oldest(), lane.movedAt()));
        }
        long hindmost = lanes.stream().mapToLong(Lane::position).min().orElseThrow();
        return new Ahead(
                Math.round(events),
                head - hindmost <= span && hindmost >= Math.min(head, wants.plainAfter()),
                hindmost + 1,
                Collections.max(lanes, Comparator.comparing(Lane::movedAt)).movedAt(),
                oldest,
                stuckSince);
    }

    Pending pending(Connection connection, int subscription) throws SQLException {
        return namespace
                .sql(
                        """
                        SELECT active.events, waiting.events, failed.events, active.retrying,
                               active.first, waiting.first, failed.first, ?, ?, active.most_failures, active.first_failed_twice
                        FROM (SELECT COUNT(*) AS events, COUNT(tried) AS retrying, MIN(position) AS first,
                                     MIN(due_at) AS due_at, MIN(outage_since) AS outage_since,
                                     MAX(failures) AS most_failures,
                                     MIN(IF(failures >= 2, position, NULL)) AS first_failed_twice
                              FROM (SELECT position, due_at, outage_since, IF(error IS NULL, NULL, 1) AS tried,
                                           IF(state = 'running', attempts - 1, attempts) AS failures
                                    FROM waybill_pending FORCE INDEX (by_due)
                                    WHERE subscription_id = ? AND due_at IS NOT NULL ORDER BY due_at LIMIT ?) some_active
                        ) active, (
                            SELECT COUNT(*) AS events, MIN(position) AS first
                            FROM (SELECT position FROM waybill_pending FORCE INDEX (by_state)
                                  WHERE state = 'waiting' AND subscription_id = ? ORDER BY position LIMIT ?) some_waiting
                        ) waiting, (
                            SELECT COUNT(*) AS events, MIN(position) AS first FROM waybill_pending FORCE INDEX (by_state)
                            WHERE state = 'failed' AND subscription_id = ?
                        ) failed""",
                        Columns.micros("active.due_at"),
                        Columns.micros("active.outage_since"),
                        subscription,
                        MAX_PENDING_ROWS,
                        subscription,
                        MAX_PENDING_ROWS,
                        subscription)
                .one(
                        connection,
                        row -> new Pending(
                                row.getLong(1) + row.getLong(2),
                                Math.max(row.getLong(1), row.getLong(2)) < MAX_PENDING_ROWS,
                                row.getLong(2),
                                row.getLong(4),
                                row.getLong(3),
                                earlier(
                                        earlier(Columns.optionalLong(row, 5), Columns.optionalLong(row, 6)),
                                        Columns.optionalLong(row, 7)),
                                Columns.optionalInstant(row, 8),
                                Columns.optionalInstant(row, 9),
                                row.getInt(10),
                                Columns.optionalLong(row, 11)));
    }

    /** Read once for all subscriptions. */
    List<OutboxType> outbox(Connection connection) throws SQLException {
        List<OutboxType> types = namespace
                .sql("""
                        SELECT type, COUNT(*), ?, incoming
                        FROM (SELECT type, incoming, published_at FROM waybill_outbox ORDER BY seq LIMIT ?) oldest
                        GROUP BY type, incoming""", Columns.micros("MIN(published_at)"), MAX_OUTBOX_ROWS)
                .all(
                        connection,
                        row -> new OutboxType(
                                Columns.text(row, 1),
                                row.getBoolean(4),
                                row.getLong(2),
                                true,
                                Columns.instant(row, 3)));
        if (types.stream().mapToDouble(OutboxType::events).sum() < MAX_OUTBOX_ROWS) {
            return types;
        }
        double scale = (double) namespace
                        .sql("SELECT MAX(seq) - MIN(seq) + 1 FROM waybill_outbox")
                        .number(connection)
                / MAX_OUTBOX_ROWS;
        return types.stream()
                .map(type -> new OutboxType(type.type(), type.incoming(), type.events() * scale, false, type.oldest()))
                .toList();
    }

    Unsequenced unsequenced(Connection connection, Wants wants, List<OutboxType> outbox) throws SQLException {
        Set<String> wanted = outbox.isEmpty()
                ? Set.of()
                : Set.copyOf(Sql.of(
                                "SELECT l.type FROM (SELECT FROM_BASE64(a) AS type, 0 AS incoming FROM ? i) l WHERE ?",
                                Lists.ofNames(outbox, type -> List.of(type.type())),
                                wants.type())
                        .all(connection, row -> Columns.text(row, 1)));
        List<OutboxType> own = outbox.stream()
                .filter(type -> wanted.contains(type.type()) && (wants.incoming() || !type.incoming()))
                .toList();
        return new Unsequenced(
                Math.round(own.stream().mapToDouble(OutboxType::events).sum()),
                outbox.stream().allMatch(OutboxType::exact),
                own.stream()
                        .map(OutboxType::oldest)
                        .min(Comparator.naturalOrder())
                        .orElse(null));
    }

    /** Of those that there are. */
    static <T extends Comparable<T>> @Nullable T earlier(@Nullable T one, @Nullable T other) {
        return one == null || (other != null && other.compareTo(one) < 0) ? other : one;
    }

    static @Nullable Instant notBefore(@Nullable Instant time, Instant bound) {
        return time == null || time.isAfter(bound) ? time : bound;
    }
}
