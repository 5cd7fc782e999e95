package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.bytes;
import static dev.waybill.internal.store.postgres.PostgresDriver.texts;

import dev.waybill.internal.store.Columns;
import dev.waybill.internal.store.Dialect;
import dev.waybill.internal.store.IntakeStore;
import dev.waybill.internal.store.jdbc.Query;
import dev.waybill.internal.store.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** OFFSET 0 keeps each look-up on its index, whatever the statistics say. */
final class PostgresIntake implements IntakeStore {

    private static final String GIVEN = """
            unnest(?::text[], ?::text[]) AS given (source, id), LATERAL (
                SELECT ctid AS place, fingerprint FROM waybill_claim
                WHERE event_id = given.id AND consumer = 'inbox' AND source = given.source OFFSET 0) c""";

    private final PostgresDialect db;
    private final Query begin;

    PostgresIntake(PostgresDialect db) {
        this.db = db;
        begin = db.begin(PostgresDialect.limits(PATIENCE, Dialect.SHORT) + START)
                .with();
    }

    @Override
    public <T> T inTransaction(Connection connection, Work<T> work) throws SQLException {
        T result = work.run(begin.one(connection, Start::read));
        connection.commit();
        return result;
    }

    @Override
    public Set<Identity> claim(Connection connection, List<Claim> claims) throws SQLException {
        Query insert = db.sql(
                """
                INSERT INTO waybill_claim (consumer, source, event_id, fingerprint, sender_key, sender_version, occurred_at)
                SELECT 'inbox', * FROM unnest(?::text[], ?::text[], ?::bytea[], ?::bigint[], ?::bigint[], ?::timestamptz[])
                ON CONFLICT DO NOTHING RETURNING source, event_id""",
                texts(claims, each -> each.identity().source()),
                texts(claims, each -> each.identity().id()),
                bytes(claims, Claim::fingerprint),
                texts(claims, Claim::senderKey),
                texts(claims, Claim::version),
                texts(claims, Claim::time));
        return Set.copyOf(insert.all(connection, Identity::read));
    }

    @Override
    public Map<Identity, byte[]> fingerprints(Connection connection, List<Identity> messages) throws SQLException {
        return db.sql("SELECT source, id, coalesce(fingerprint, '') FROM ?", given(messages))
                .map(connection, Identity::read, row -> row.getBytes(3));
    }

    @Override
    public void giveBack(Connection connection, List<Identity> messages) throws SQLException {
        db.sql("DELETE FROM waybill_claim WHERE ctid = ANY (ARRAY(SELECT place FROM ?))", given(messages))
                .execute(connection);
    }

    @Override
    public Map<Scope, Bounds> pruned(Connection connection, List<Scope> scopes) throws SQLException {
        Query query = db.sql("""
                SELECT p.source, p.sender_key, highest_version, latest_time
                FROM unnest(?::text[], ?::bigint[]) AS given (source, key), LATERAL (
                    SELECT * FROM waybill_pruned_claims WHERE sender_key = given.key AND source = given.source OFFSET 0) p""", texts(scopes, Scope::source), texts(scopes, Scope::senderKey));
        return query.map(
                connection,
                row -> new Scope(row.getString(1), row.getLong(2)),
                row -> new Bounds(row.getLong(3), Columns.instant(row, 4)));
    }

    /** A new row has the lowest version and no time until it is saved. */
    @Override
    public Map<VersionKey, Latest> lockVersions(Connection connection, List<VersionKey> keys) throws SQLException {
        Query lock = db.sql("""
                WITH locked AS (
                    INSERT INTO waybill_accepted_version AS a (consumer, key, version)
                    SELECT *, -9223372036854775808 FROM unnest(?::text[], ?::text[])
                    ON CONFLICT (consumer, key) DO UPDATE SET version = a.version RETURNING *
                )
                SELECT consumer, key, version, CASE WHEN timed_version = version THEN occurred_at END, restarted_at
                FROM locked WHERE version > -9223372036854775808 OR occurred_at IS NOT NULL""", texts(keys, VersionKey::consumer), texts(keys, VersionKey::key));
        return lock.map(connection, VersionKey::read, Latest::read);
    }

    @Override
    public void saveVersions(Connection connection, Map<VersionKey, Latest> keys) throws SQLException {
        List<Map.Entry<VersionKey, Latest>> rows = List.copyOf(keys.entrySet());
        Query save = db.sql(
                """
                INSERT INTO waybill_accepted_version (consumer, key, version, occurred_at, restarted_at, timed_version)
                SELECT *, version FROM unnest(?::text[], ?::text[], ?::bigint[], ?::timestamptz[], ?::timestamptz[])
                    AS given (consumer, key, version, occurred_at, restarted_at)
                ON CONFLICT (consumer, key) DO UPDATE
                SET (version, timed_version, occurred_at, restarted_at)
                  = (excluded.version, excluded.version, excluded.occurred_at, excluded.restarted_at)""",
                texts(rows, row -> row.getKey().consumer()),
                texts(rows, row -> row.getKey().key()),
                texts(rows, row -> row.getValue().version()),
                texts(rows, row -> row.getValue().time()),
                texts(rows, row -> row.getValue().restartedAt()));
        save.execute(connection);
    }

    private Sql given(List<Identity> messages) {
        return db.sql(GIVEN, texts(messages, Identity::source), texts(messages, Identity::id));
    }
}
