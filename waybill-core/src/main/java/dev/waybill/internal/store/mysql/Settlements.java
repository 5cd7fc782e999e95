package dev.waybill.internal.store.mysql;

import static dev.waybill.internal.store.mysql.MySqlDriver.query;
import static java.util.stream.Collectors.toMap;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.LeaseStore.Disposition;
import dev.waybill.internal.store.LeaseStore.Settlement;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Recording how leased attempts ended. The caller holds the lane. */
record Settlements(MySqlDialect db, PendingRows pending, Claims claims) {
    private record Tokens(
            long position, @Nullable Long current, @Nullable Long displaced) {}

    /**
     * Returns how many still held their leases. A confirmation counts after a takeover too, since the effect is there.
     * If a successor runs, it only claims.
     */
    int record(Connection connection, int subscription, List<Settlement> settlements) throws SQLException {
        Map<Long, Tokens> rows = lock(connection, subscription, settlements);
        int held = 0;
        List<Long> confirmed = new ArrayList<>();
        List<Long> done = new ArrayList<>();
        List<Long> expired = new ArrayList<>();
        for (Settlement settlement : settlements) {
            long position = settlement.attempt().event();
            Long token = settlement.attempt().token();
            Tokens row = rows.getOrDefault(position, new Tokens(position, null, null));
            boolean current = token.equals(row.current());
            held += current ? 1 : 0;
            if (settlement.disposition() == Disposition.DONE && (current || token.equals(row.displaced()))) {
                confirmed.add(position);
                if (current || row.current() == null) {
                    done.add(position);
                }
            } else if (current && settlement.disposition() == Disposition.EXPIRED) {
                expired.add(position);
            } else if (current) {
                putBack(connection, subscription, settlement);
            }
        }
        claims.ensure(connection, subscription, confirmed);
        pending.release(connection, subscription, done.stream().distinct().toList());
        pending.drop(connection, subscription, expired, "expired", null);
        return held;
    }

    private Map<Long, Tokens> lock(Connection connection, int subscription, List<Settlement> settlements)
            throws SQLException {
        List<Long> positions = settlements.stream()
                .map(settlement -> settlement.attempt().event())
                .distinct()
                .toList();
        return query("SELECT i.n, token, displaced_token FROM ? FOR UPDATE", pending.at(subscription, positions))
                .all(
                        connection,
                        row -> new Tokens(row.getLong(1), Columns.optionalLong(row, 2), Columns.optionalLong(row, 3)))
                .stream()
                .collect(toMap(Tokens::position, row -> row));
    }

    private void putBack(Connection connection, int subscription, Settlement settlement) throws SQLException {
        Sql outcome = PendingRows.dueIn(settlement.disposition() == Disposition.FAILED ? null : settlement.delay());
        db.sql(
                        """
                        UPDATE waybill_pending
                        SET ?, token = NULL, attempts = attempts - ?, uncertain = uncertain OR ?, error = ?, ?
                        WHERE position = ? AND subscription_id = ?""",
                        outcome,
                        settlement.refund() ? 1 : 0,
                        settlement.uncertain(),
                        settlement.error() == null ? Sql.of("error") : settlement.error(),
                        PendingRows.marked(settlement.mark()),
                        settlement.attempt().event(),
                        subscription)
                .execute(connection);
    }
}
