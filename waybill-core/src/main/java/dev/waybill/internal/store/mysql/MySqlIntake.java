package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.IntakeStore;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

record MySqlIntake(MySqlDialect db) implements IntakeStore {

    @Override
    public <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
        return db.transaction(
                connection, PATIENCE, PATIENCE, () -> work.run(db.sql(START).one(connection, Start::read)));
    }

    /** A new row counts 1 and gets the mark. An old one counts 2 and gets another. */
    @Override
    public Set<Identity> claim(Connection connection, List<Claim> claims) throws SQLException {
        long mark = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        Set<Identity> fresh = new HashSet<>();
        for (List<Claim> portion : Portions.of(claims)) {
            Sql rows = Sql.join(
                    ", ",
                    portion,
                    claim -> Sql.of(
                            "('inbox', ?, ?, UTC_TIMESTAMP(6), ?, ?, ?, ?, ?)",
                            claim.identity().source(),
                            claim.identity().id(),
                            mark,
                            claim.fingerprint(),
                            claim.senderKey(),
                            claim.version(),
                            claim.time()));
            int count = db.sql("""
                    INSERT INTO waybill_claim
                        (consumer, source, event_id, claimed_at, mark, fingerprint, sender_key, sender_version, occurred_at)
                    VALUES ? ON DUPLICATE KEY UPDATE mark = ?""", rows, -mark).execute(connection);
            List<Identity> messages = portion.stream().map(Claim::identity).toList();
            fresh.addAll(
                    count == portion.size()
                            ? messages
                            : db.sql("SELECT source, event_id FROM ? WHERE mark = ?", rowsOf(messages), mark)
                                    .all(connection, Identity::read));
        }
        return fresh;
    }

    @Override
    public Map<Identity, byte[]> fingerprints(Connection connection, List<Identity> messages) throws SQLException {
        Map<Identity, byte[]> found = new HashMap<>();
        for (List<Identity> portion : Portions.of(messages)) {
            found.putAll(db.sql("SELECT source, event_id, fingerprint FROM ?", rowsOf(portion))
                    .map(connection, Identity::read, row -> Objects.requireNonNullElse(row.getBytes(3), new byte[0])));
        }
        return found;
    }

    @Override
    public void giveBack(Connection connection, List<Identity> messages) throws SQLException {
        for (List<Identity> portion : Portions.of(messages)) {
            db.sql("DELETE waybill_claim FROM ?", rowsOf(portion)).execute(connection);
        }
    }

    @Override
    public Map<Scope, Bounds> pruned(Connection connection, List<Scope> scopes) throws SQLException {
        return new PrunedClaims(db).bounds(connection, scopes);
    }

    @Override
    public Map<VersionKey, Latest> lockVersions(Connection connection, List<VersionKey> keys) throws SQLException {
        Map<VersionKey, Latest> found = new HashMap<>();
        for (List<VersionKey> portion : Portions.of(keys)) {
            db.sql(
                            "INSERT INTO waybill_accepted_version (consumer, `key`) VALUES ? ON DUPLICATE KEY UPDATE version = version",
                            Sql.join(", ", portion, key -> Sql.row(key.consumer(), key.key())))
                    .execute(connection);
            Query locked = db.sql("""
                    SELECT consumer, `key`, version, {time IF(timed_version = version, occurred_at, NULL)}, {time restarted_at}
                    FROM ? i STRAIGHT_JOIN waybill_accepted_version FORCE INDEX (PRIMARY)
                      ON consumer = FROM_BASE64(i.a) AND `key` = FROM_BASE64(i.b)
                    WHERE version IS NOT NULL""", Lists.ofNames(portion, key -> List.of(key.consumer(), key.key())));
            found.putAll(locked.map(connection, VersionKey::read, Latest::read));
        }
        return found;
    }

    @Override
    public void saveVersions(Connection connection, Map<VersionKey, Latest> keys) throws SQLException {
        for (List<Map.Entry<VersionKey, Latest>> portion : Portions.of(List.copyOf(keys.entrySet()))) {
            Sql rows = Sql.join(", ", portion, row -> {
                Latest latest = row.getValue();
                return Sql.row(
                        row.getKey().consumer(),
                        row.getKey().key(),
                        latest.version(),
                        latest.time(),
                        latest.restartedAt());
            });
            db.sql("""
                    INSERT INTO waybill_accepted_version (consumer, `key`, version, occurred_at, restarted_at) VALUES ?
                    ON DUPLICATE KEY UPDATE version = VALUES(version), timed_version = VALUES(version),
                        occurred_at = VALUES(occurred_at), restarted_at = VALUES(restarted_at)""", rows).execute(connection);
        }
    }

    private Sql rowsOf(List<Identity> messages) {
        return db.sql("""
                ? i STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                  ON consumer = 'inbox' AND source = FROM_BASE64(i.a) AND event_id = FROM_BASE64(i.b)""", Lists.ofNames(messages, each -> List.of(each.source(), each.id())));
    }
}
