package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.InboxClaimStore;
import dev.waybill.internal.store.InboxStore.Identity;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

record MySqlInboxClaims(Namespace namespace) implements InboxClaimStore {

    /** A new row counts 1 and gets the mark. An old one counts 2 and gets another. */
    @Override
    public Set<Identity> claim(Connection connection, List<Claim> claims) throws SQLException {
        long mark = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        Set<Identity> fresh = new HashSet<>();
        for (List<Claim> portion : Lists.portions(claims)) {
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
            int count = namespace.sql("""
                    INSERT INTO waybill_claim
                        (consumer, source, event_id, claimed_at, mark, fingerprint, sender_key, sender_version, occurred_at)
                    VALUES ? ON DUPLICATE KEY UPDATE mark = ?""", rows, -mark).execute(connection);
            List<Identity> messages = portion.stream().map(Claim::identity).toList();
            fresh.addAll(
                    count == portion.size()
                            ? messages
                            : Sql.of("SELECT source, event_id FROM ? WHERE mark = ?", rowsOf(messages), mark)
                                    .all(connection, MySqlInboxClaims::identity));
        }
        return fresh;
    }

    @Override
    public Map<Identity, byte[]> fingerprints(Connection connection, List<Identity> messages) throws SQLException {
        Map<Identity, byte[]> found = new HashMap<>();
        for (List<Identity> portion : Lists.portions(messages)) {
            Sql.of("SELECT source, event_id, fingerprint FROM ?", rowsOf(portion))
                    .all(
                            connection,
                            row -> Map.entry(identity(row), row.getBytes(3) == null ? new byte[0] : row.getBytes(3)))
                    .forEach(claim -> found.put(claim.getKey(), claim.getValue()));
        }
        return found;
    }

    @Override
    public void giveBack(Connection connection, List<Identity> messages) throws SQLException {
        for (List<Identity> portion : Lists.portions(messages)) {
            namespace.sql("DELETE waybill_claim FROM ?", rowsOf(portion)).execute(connection);
        }
    }

    @Override
    public void renew(Connection connection, Identity message) throws SQLException {
        namespace.sql("""
                UPDATE waybill_claim SET claimed_at = UTC_TIMESTAMP(6)
                WHERE consumer = 'inbox' AND source = ? AND event_id = ?""", message.source(), message.id()).execute(connection);
    }

    @Override
    public Map<Scope, Bounds> pruned(Connection connection, List<Scope> scopes) throws SQLException {
        return new PrunedClaims(namespace).bounds(connection, scopes);
    }

    private Sql rowsOf(List<Identity> messages) {
        return namespace.sql("""
                ? i STRAIGHT_JOIN waybill_claim FORCE INDEX (PRIMARY)
                  ON consumer = 'inbox' AND source = FROM_BASE64(i.a) AND event_id = FROM_BASE64(i.b)""", Lists.ofNames(messages, each -> List.of(each.source(), each.id())));
    }

    private static Identity identity(ResultSet row) throws SQLException {
        return new Identity(Columns.text(row, 1), Columns.text(row, 2));
    }
}
