package dev.waybill.internal.store.postgres;

import static java.util.stream.Collectors.toMap;

import dev.waybill.internal.store.InboxClaimStore;
import dev.waybill.internal.store.InboxStore.Identity;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** OFFSET 0 keeps each look-up on its index, whatever the statistics say. */
final class PostgresInboxClaims implements InboxClaimStore {

    private static final String GIVEN = """
            unnest(?::text[], ?::text[]) AS given (source, id), LATERAL (
                SELECT ctid AS place, fingerprint FROM waybill_claim
                WHERE event_id = given.id AND consumer = 'inbox' AND source = given.source OFFSET 0) c""";

    private final Sql claim;
    private final Sql fingerprints;
    private final Sql giveBack;
    private final Sql renew;
    private final Sql pruned;

    PostgresInboxClaims(Namespace namespace) {
        claim = namespace.sql("""
                INSERT INTO waybill_claim (consumer, source, event_id, fingerprint, sender_key, sender_version, occurred_at)
                SELECT 'inbox', * FROM unnest(?::text[], ?::text[], ?::bytea[], ?::bigint[], ?::bigint[], ?::timestamptz[])
                ON CONFLICT DO NOTHING RETURNING source, event_id""");
        fingerprints = namespace.sql("SELECT source, id, coalesce(fingerprint, '') FROM " + GIVEN);
        giveBack = namespace.sql("DELETE FROM waybill_claim WHERE ctid = ANY (ARRAY(SELECT place FROM " + GIVEN + "))");
        renew = namespace.sql(
                "UPDATE waybill_claim SET claimed_at = now() WHERE consumer = 'inbox' AND source = ? AND event_id = ?");
        pruned = namespace.sql("""
                SELECT p.source, p.sender_key, highest_version, latest_time
                FROM unnest(?::text[], ?::bigint[]) AS given (source, key), LATERAL (
                    SELECT * FROM waybill_pruned_claims WHERE sender_key = given.key AND source = given.source OFFSET 0) p""");
    }

    @Override
    public Set<Identity> claim(Connection connection, List<Claim> claims) throws SQLException {
        return Set.copyOf(claim.all(
                connection,
                PostgresInboxClaims::identity,
                Sql.texts(claims, each -> each.identity().source()),
                Sql.texts(claims, each -> each.identity().id()),
                new Sql.ArrayOf("bytea", claims.stream().map(Claim::fingerprint).toArray(byte[][]::new)),
                Sql.texts(claims, Claim::senderKey),
                Sql.texts(claims, Claim::version),
                Sql.texts(claims, Claim::time)));
    }

    @Override
    public Map<Identity, byte[]> fingerprints(Connection connection, List<Identity> messages) throws SQLException {
        return fingerprints
                .all(
                        connection,
                        row -> Map.entry(identity(row), row.getBytes(3)),
                        Sql.texts(messages, Identity::source),
                        Sql.texts(messages, Identity::id))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    @Override
    public void giveBack(Connection connection, List<Identity> messages) throws SQLException {
        giveBack.execute(connection, Sql.texts(messages, Identity::source), Sql.texts(messages, Identity::id));
    }

    @Override
    public void renew(Connection connection, Identity message) throws SQLException {
        renew.execute(connection, message.source(), message.id());
    }

    @Override
    public Map<Scope, Bounds> pruned(Connection connection, List<Scope> scopes) throws SQLException {
        return pruned
                .all(
                        connection,
                        row -> Map.entry(
                                new Scope(row.getString(1), row.getLong(2)),
                                new Bounds(row.getLong(3), Columns.instant(row, 4))),
                        Sql.texts(scopes, Scope::source),
                        Sql.texts(scopes, Scope::senderKey))
                .stream()
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static Identity identity(ResultSet row) throws SQLException {
        return new Identity(row.getString(1), row.getString(2));
    }
}
