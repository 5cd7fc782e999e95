package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;

/** Locking several keys at once. A key's lock is its own row, so transactions that share no key share no lock. */
record Keys(MySqlDialect db, Server server) {

    /** Raises each key's version by so much, and returns the versions as they were. */
    Map<String, Long> advance(Connection connection, SortedMap<String, Integer> counts) throws SQLException {
        raise(connection, counts);
        Map<String, Long> before = versions(connection, List.copyOf(counts.keySet()), "");
        counts.forEach((key, count) -> before.merge(key, (long) -count, Long::sum));
        return before;
    }

    /** The keys are sorted, so that two such calls cannot deadlock with each other. */
    void raise(Connection connection, SortedMap<String, Integer> counts) throws SQLException {
        for (List<String> portion : Portions.of(List.copyOf(counts.keySet()))) {
            Sql rows = Sql.join(", ", portion, key -> Sql.of("(?, ?)", key, counts.get(key)));
            server.onLatestRows(db.sql("""
                    INSERT INTO waybill_key (`key`, version) VALUES ?
                    ON DUPLICATE KEY UPDATE version = version + VALUES(version)""", rows)).execute(connection);
        }
    }

    /** Locks those of the keys that are free, and returns those that another transaction holds. For READ COMMITTED. */
    Set<String> lockFree(Connection connection, List<String> keys) throws SQLException {
        Set<String> known = versions(connection, keys, "").keySet();
        Set<String> busy = new HashSet<>(known);
        busy.removeAll(versions(connection, keys, "FOR UPDATE SKIP LOCKED").keySet());
        List<String> unseen = keys.stream().filter(key -> !known.contains(key)).toList();
        if (isAnyHeld(connection, unseen)) {
            for (String key : unseen) {
                if (isAnyHeld(connection, List.of(key))) {
                    busy.add(key);
                }
            }
        }
        return busy;
    }

    /** A row that an open transaction has inserted shows only by its lock. SKIP LOCKED would take it for missing. */
    private boolean isAnyHeld(Connection connection, List<String> keys) throws SQLException {
        try {
            versions(connection, keys, "FOR UPDATE NOWAIT");
            return false;
        } catch (SQLException e) {
            if (Errors.isLockTaken(e) && !Errors.undoesTransaction(e, server)) {
                return true;
            }
            throw e;
        }
    }

    private Map<String, Long> versions(Connection connection, List<String> keys, String locking) throws SQLException {
        Map<String, Long> versions = new HashMap<>();
        for (List<String> portion : Portions.of(keys)) {
            db.sql("""
                            SELECT k.`key`, k.version
                            FROM ? i STRAIGHT_JOIN waybill_key k FORCE INDEX (PRIMARY) ON k.`key` = FROM_BASE64(i.a) ?""", Lists.ofNames(portion, List::of), Sql.of(locking))
                    .all(connection, row -> Map.entry(Columns.text(row, 1), row.getLong(2)))
                    .forEach(found -> versions.put(found.getKey(), found.getValue()));
        }
        return versions;
    }
}
