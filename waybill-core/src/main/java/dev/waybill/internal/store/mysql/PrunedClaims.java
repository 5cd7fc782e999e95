package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.IntakeStore.Bounds;
import dev.waybill.internal.store.IntakeStore.Scope;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Bounds on the inboxes' claims that were pruned. Only the node that has pruning's lock changes them. */
record PrunedClaims(MySqlDialect db) {

    private record Row(Scope scope, Bounds bounds) {}

    /** The bound on every source covers all claims from before migration 2, and counts as far as their events are gone. */
    Map<Scope, Bounds> bounds(Connection connection, List<Scope> scopes) throws SQLException {
        Map<Scope, Bounds> found = new HashMap<>();
        for (List<Scope> portion : Portions.of(scopes)) {
            db.sql("""
                    SELECT source, sender_key, highest_version,
                           {time IF(source = '', LEAST(latest_time, pruned_until + INTERVAL 5 MINUTE), latest_time)}
                    FROM ? JOIN waybill_installation
                    WHERE source <> '' OR pruned_until IS NOT NULL""", rowsOf(portion))
                    .all(connection, PrunedClaims::row)
                    .forEach(row -> found.put(row.scope(), row.bounds()));
        }
        return found;
    }

    /** Takes note of claims that are about to go. One without a time counts as of when it was made. */
    void remember(Connection connection, Sql claims) throws SQLException {
        raise(connection, db.sql("""
                        SELECT source, COALESCE(sender_key, 0), COALESCE(sender_version, ?), {time COALESCE(occurred_at, claimed_at + INTERVAL 5 MINUTE)} FROM ? WHERE consumer = 'inbox'""", Long.MAX_VALUE, claims).all(connection, PrunedClaims::row));
    }

    /** Merges keys' bounds that have rested for 90 days into their source's. */
    void mergeRested(Connection connection, int limit) throws SQLException {
        List<Row> rested = db.sql("""
                SELECT source, sender_key, highest_version, {time latest_time} FROM waybill_pruned_claims FORCE INDEX (by_age)
                WHERE pruned_at < UTC_TIMESTAMP(6) - INTERVAL 90 DAY AND sender_key <> 0 ORDER BY pruned_at LIMIT ?""", limit).all(connection, PrunedClaims::row);
        raise(
                connection,
                rested.stream()
                        .map(row -> new Row(Scope.everyKeyOf(row.scope().source()), row.bounds()))
                        .toList());
        for (List<Scope> portion : Portions.of(rested.stream().map(Row::scope).toList())) {
            db.sql("DELETE waybill_pruned_claims FROM ?", rowsOf(portion)).execute(connection);
        }
    }

    private void raise(Connection connection, List<Row> rows) throws SQLException {
        for (List<Row> portion : Portions.of(rows)) {
            Sql values = Sql.join(
                    ", ",
                    portion,
                    row -> Sql.of(
                            "(?, ?, ?, ?, UTC_TIMESTAMP(6))",
                            row.scope().source(),
                            row.scope().senderKey(),
                            row.bounds().version(),
                            row.bounds().time()));
            db.sql("""
                    INSERT INTO waybill_pruned_claims (source, sender_key, highest_version, latest_time, pruned_at) VALUES ?
                    ON DUPLICATE KEY UPDATE highest_version = GREATEST(highest_version, VALUES(highest_version)),
                        latest_time = GREATEST(latest_time, VALUES(latest_time)), pruned_at = UTC_TIMESTAMP(6)""", values).execute(connection);
        }
    }

    private Sql rowsOf(List<Scope> scopes) {
        return db.sql("""
                ? i STRAIGHT_JOIN waybill_pruned_claims FORCE INDEX (PRIMARY)
                  ON sender_key = CAST(FROM_BASE64(i.a) AS SIGNED) AND source = FROM_BASE64(i.b)""", Lists.ofNames(scopes, scope -> List.of(Long.toString(scope.senderKey()), scope.source())));
    }

    private static Row row(ResultSet row) throws SQLException {
        return new Row(
                new Scope(Columns.text(row, 1), row.getLong(2)), new Bounds(row.getLong(3), Columns.instant(row, 4)));
    }
}
