package dev.waybill.internal.store.mysql;

import static java.util.stream.Collectors.toMap;

import dev.waybill.internal.store.LeaseStore.End;
import dev.waybill.internal.store.LeaseStore.Ending;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Recording how leased attempts ended. The caller holds the lane. */
record LeaseEndings(Namespace namespace, PendingRows pending, Claims claims) {
    private record Tokens(
            long position, @Nullable Long current, @Nullable Long displaced) {}

    /** A confirmation still counts after a takeover, since the effect is there. If a successor runs, it only claims. */
    void record(Connection connection, int subscription, List<Ending> endings) throws SQLException {
        Map<Long, Tokens> rows = lock(connection, subscription, endings);
        List<Long> confirmed = new ArrayList<>();
        List<Long> done = new ArrayList<>();
        List<Long> expired = new ArrayList<>();
        for (Ending ending : endings) {
            long position = ending.attempt().event();
            Long token = ending.attempt().token();
            Tokens row = rows.getOrDefault(position, new Tokens(position, null, null));
            boolean current = token.equals(row.current());
            if (ending.end() == End.DONE && (current || token.equals(row.displaced()))) {
                confirmed.add(position);
                if (current || row.current() == null) {
                    done.add(position);
                }
            } else if (current && ending.end() == End.EXPIRED) {
                expired.add(position);
            } else if (current) {
                putBack(connection, subscription, ending);
            }
        }
        claims.ensure(connection, subscription, confirmed);
        pending.release(connection, subscription, done.stream().distinct().toList());
        pending.drop(connection, subscription, expired, "expired", null);
    }

    private Map<Long, Tokens> lock(Connection connection, int subscription, List<Ending> endings) throws SQLException {
        List<Long> positions = endings.stream()
                .map(ending -> ending.attempt().event())
                .distinct()
                .toList();
        return Sql.of("SELECT i.n, token, displaced_token FROM ? FOR UPDATE", pending.at(subscription, positions))
                .all(
                        connection,
                        row -> new Tokens(row.getLong(1), Columns.optionalLong(row, 2), Columns.optionalLong(row, 3)))
                .stream()
                .collect(toMap(Tokens::position, row -> row));
    }

    private void putBack(Connection connection, int subscription, Ending ending) throws SQLException {
        Sql outcome = PendingRows.dueIn(ending.end() == End.FAILED ? null : ending.delay());
        Sql outageSince = Sql.of(
                switch (ending.outage()) {
                    case NONE -> "NULL";
                    case STARTS -> "UTC_TIMESTAMP(6)";
                    case LASTS -> "COALESCE(outage_since, UTC_TIMESTAMP(6))";
                });
        namespace
                .sql(
                        """
                        UPDATE waybill_pending
                        SET ?, token = NULL, attempts = attempts - ?, uncertain = uncertain OR ?, error = ?, outage_since = ?
                        WHERE position = ? AND subscription_id = ?""",
                        outcome,
                        ending.refund() ? 1 : 0,
                        ending.uncertain(),
                        ending.error() == null ? Sql.of("error") : ending.error(),
                        outageSince,
                        ending.attempt().event(),
                        subscription)
                .execute(connection);
    }
}
