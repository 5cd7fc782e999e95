package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.Backlogs.earlier;
import static dev.waybill.internal.store.mysql.Backlogs.notBefore;

import dev.waybill.Status;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.TableNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The status, put together from each subscription's {@link Backlogs}. */
record MySqlStatus(Namespace namespace, Server server, Backlogs backlogs) {
    private record Whole(
            long head,
            long span,
            Instant now,
            @Nullable Instant prunedUntil,
            Duration logRetention,
            Duration claimRetention,
            List<Backlogs.OutboxType> outbox) {}

    private record Stored(
            int id, String name, Status.Kind kind, int lanes, boolean paused, boolean unattended, Duration patience) {}

    Status read(Connection connection) throws SQLException {
        long head = MySqlLog.head(namespace, connection);
        long span = backlogs.span(connection, head);
        List<Backlogs.OutboxType> outbox = backlogs.outbox(connection);
        Whole whole = namespace
                .sql(
                        "SELECT ?, log_retention_ms, claim_retention_ms, ? FROM waybill_installation",
                        Columns.micros("UTC_TIMESTAMP(6)"),
                        Columns.micros("pruned_until"))
                .one(
                        connection,
                        row -> new Whole(
                                head,
                                span,
                                Columns.instant(row, 1),
                                Columns.optionalInstant(row, 4),
                                Duration.ofMillis(row.getLong(2)),
                                Duration.ofMillis(row.getLong(3)),
                                outbox));
        List<Stored> stored = namespace
                .sql("""
                        SELECT id, name, kind, (SELECT COUNT(*) FROM waybill_cursor WHERE subscription_id = s.id AND NOT split_off),
                               paused, COALESCE(attended_until, created_at + INTERVAL 30 SECOND) < UTC_TIMESTAMP(6), patience_ms
                        FROM waybill_subscription s ORDER BY name""")
                .all(
                        connection,
                        row -> new Stored(
                                row.getInt(1),
                                Columns.text(row, 2),
                                Columns.kind(row, 3),
                                row.getInt(4),
                                row.getBoolean(5),
                                row.getBoolean(6),
                                Duration.ofMillis(row.getLong(7))));
        List<Status.Subscription> subscriptions = new ArrayList<>();
        for (Stored each : stored) {
            subscriptions.add(describe(connection, each, whole));
        }
        return new Reports.Overview(
                whole.now(),
                List.copyOf(subscriptions),
                setAside(connection),
                head,
                whole.prunedUntil(),
                whole.logRetention(),
                whole.claimRetention(),
                tableBytes(connection));
    }

    private Status.Subscription describe(Connection connection, Stored stored, Whole whole) throws SQLException {
        Wants wants = Wants.of(namespace, connection, stored.id());
        Backlogs.Ahead ahead = backlogs.ahead(connection, wants, whole.head(), whole.span());
        Backlogs.Pending pending = backlogs.pending(connection, stored.id());
        Backlogs.Unsequenced outbox = backlogs.unsequenced(connection, wants, whole.outbox());

        Instant patientSince = whole.now().minus(stored.patience());
        Instant stuckSince =
                earlier(ahead.stuckSince(), notBefore(earlier(pending.dueAt(), outbox.oldest()), ahead.movedAt()));
        Instant firstPending = sequencedAt(connection, pending.first());
        Instant oldest = earlier(earlier(ahead.oldest(), outbox.oldest()), firstPending);
        Instant neededSince = earlier(firstPending, sequencedAt(connection, ahead.firstNeeded()));
        Instant failedTwice = sequencedAt(connection, pending.firstFailedTwice());
        return new Reports.Standing(
                stored.name(),
                stored.kind(),
                wants.texts(),
                stored.lanes(),
                stored.paused(),
                stored.unattended(),
                !stored.paused() && stuckSince != null && stuckSince.isBefore(patientSince),
                pending.outageSince(),
                ahead.events() + pending.open() + outbox.events(),
                ahead.exact() && pending.exact() && outbox.exact(),
                oldest == null
                        ? null
                        : Duration.ofMillis(Math.max(
                                0, Duration.between(oldest, whole.now()).toMillis())),
                pending.retrying(),
                pending.waiting(),
                pending.failed(),
                ahead.movedAt(),
                neededSince != null
                        && neededSince.isBefore(patientSince)
                        && neededSince.isBefore(whole.now().minus(whole.logRetention())),
                pending.mostFailures(),
                failedTwice == null ? null : Duration.between(failedTwice, whole.now()));
    }

    private Map<String, Long> setAside(Connection connection) throws SQLException {
        Map<String, Long> counts = new TreeMap<>();
        namespace
                .sql("SELECT inbox, COUNT(*) FROM waybill_set_aside GROUP BY inbox")
                .all(connection, row -> Map.entry(Columns.text(row, 1), row.getLong(2)))
                .forEach(inbox -> counts.put(inbox.getKey(), inbox.getValue()));
        return Collections.unmodifiableMap(counts);
    }

    private @Nullable Instant sequencedAt(Connection connection, @Nullable Long position) throws SQLException {
        return namespace
                .sql("SELECT ? FROM waybill_log WHERE position = ?", Columns.micros("sequenced_at"), position)
                .first(connection, row -> Columns.instant(row, 1))
                .orElse(null);
    }

    /** As InnoDB last estimated them. MySQL would answer from a cache that is up to a day old. */
    private Map<String, Long> tableBytes(Connection connection) throws SQLException {
        if (server.mariaDb()) {
            return estimates(connection);
        }
        long expiry = Sql.of("SELECT @@information_schema_stats_expiry").number(connection);
        Sql.of("SET information_schema_stats_expiry = 0").execute(connection);
        try {
            return estimates(connection);
        } finally {
            Sql.of("SET information_schema_stats_expiry = " + expiry).execute(connection);
        }
    }

    private Map<String, Long> estimates(Connection connection) throws SQLException {
        Map<String, Long> bytes = new TreeMap<>();
        Sql.of(
                        """
                        SELECT CAST(table_name AS BINARY), data_length + index_length FROM information_schema.tables
                        WHERE table_schema = ? AND table_name IN (?)""",
                        namespace.databaseAsText(),
                        Sql.join(
                                ", ",
                                TableNames.GROWING,
                                table -> Sql.of("?", new Sql.Ascii(namespace.prefix() + table))))
                .all(connection, row -> Map.entry(Columns.text(row, 1), row.getLong(2)))
                .forEach(table ->
                        bytes.put(table.getKey().substring(namespace.prefix().length()), table.getValue()));
        return Collections.unmodifiableMap(bytes);
    }
}
