package dev.waybill.internal.store.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.zip.CRC32;

/** Locking several keys at once, by the same rules as the procedure that appends one event. */
record Keys(Namespace namespace, Server server) {
    private static final int GUARDS = 4096;

    /** Raises each key's version by so much, and returns the versions as they were. */
    Map<String, Long> advance(Connection connection, SortedMap<String, Integer> counts, boolean readsLock)
            throws SQLException {
        raise(connection, counts, readsLock);
        Map<String, Long> before = versions(connection, List.copyOf(counts.keySet()), "");
        counts.forEach((key, count) -> before.merge(key, (long) -count, Long::sum));
        return before;
    }

    /**
     * Guards come before keys, and both are sorted, so that two such calls cannot deadlock with each other.
     *
     * @param readsLock whether the transaction is SERIALIZABLE, where a look at the keys would lock them
     */
    void raise(Connection connection, SortedMap<String, Integer> counts, boolean readsLock) throws SQLException {
        List<String> keys = List.copyOf(counts.keySet());
        Set<String> known =
                readsLock ? Set.of() : versions(connection, keys, "").keySet();
        lockGuards(connection, keys.stream().filter(key -> !known.contains(key)).toList(), "");
        for (List<String> portion : Lists.portions(keys)) {
            Sql rows = Sql.join(", ", portion, key -> Sql.of("(?, ?)", key, counts.get(key)));
            server.onLatestRows(namespace.sql("""
                    INSERT INTO waybill_key (`key`, version) VALUES ?
                    ON DUPLICATE KEY UPDATE version = version + VALUES(version)""", rows)).execute(connection);
        }
    }

    /** Locks what {@link #advance} would wait for, where that takes no wait, and returns the other keys. */
    Set<String> lockFree(Connection connection, List<String> keys) throws SQLException {
        Set<String> known = versions(connection, keys, "").keySet();
        List<String> fresh = keys.stream().filter(key -> !known.contains(key)).toList();
        Set<Long> guards = lockGuards(connection, fresh, "SKIP LOCKED");
        // Looked at again, because a key may have been committed before its guard was had.
        Set<String> busy = new HashSet<>(versions(connection, keys, "").keySet());
        busy.removeAll(versions(connection, keys, "FOR UPDATE SKIP LOCKED").keySet());
        fresh.stream().filter(key -> !guards.contains(guardOf(key))).forEach(busy::add);
        return busy;
    }

    private Map<String, Long> versions(Connection connection, List<String> keys, String locking) throws SQLException {
        Map<String, Long> versions = new HashMap<>();
        for (List<String> portion : Lists.portions(keys)) {
            namespace
                    .sql("""
                            SELECT k.`key`, k.version
                            FROM ? i STRAIGHT_JOIN waybill_key k FORCE INDEX (PRIMARY) ON k.`key` = FROM_BASE64(i.a) ?""", Lists.ofNames(portion, List::of), Sql.of(locking))
                    .all(connection, row -> Map.entry(Columns.text(row, 1), row.getLong(2)))
                    .forEach(found -> versions.put(found.getKey(), found.getValue()));
        }
        return versions;
    }

    private Set<Long> lockGuards(Connection connection, List<String> keys, String waiting) throws SQLException {
        List<Long> guards = keys.stream().map(Keys::guardOf).distinct().sorted().toList();
        return guards.isEmpty()
                ? Set.of()
                : Set.copyOf(namespace
                        .sql("""
                        SELECT g.id FROM ? i STRAIGHT_JOIN waybill_key_guard g FORCE INDEX (PRIMARY) ON g.id = i.n
                        FOR UPDATE ?""", Lists.ofNumbers(guards), Sql.of(waiting))
                        .numbers(connection));
    }

    private static long guardOf(String key) {
        CRC32 crc = new CRC32();
        crc.update(key.getBytes(UTF_8));
        return crc.getValue() % GUARDS;
    }
}
