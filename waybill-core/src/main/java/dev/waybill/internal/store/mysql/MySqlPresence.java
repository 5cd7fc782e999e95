package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.PresenceStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** Named locks. Their names are the server's, not a database's, which does no harm since nodes are numbered at random. */
record MySqlPresence(Namespace namespace, Transactions transactions, PendingRows pending) implements PresenceStore {

    /** The server tells only its uptime, so the clock is read on both sides of that, until it has not ticked between. */
    @Override
    public int serverRun(Connection connection) throws SQLException {
        Sql clock = Sql.of("SELECT UNIX_TIMESTAMP()");
        long now;
        long uptime;
        int tries = 3;
        do {
            now = clock.number(connection);
            uptime = Sql.of("SHOW GLOBAL STATUS LIKE 'Uptime'").one(connection, row -> row.getLong(2));
        } while (clock.number(connection) != now && --tries > 0);
        long run = Sql.of("SELECT CRC32(CONCAT_WS(' ', @@hostname, @@port, @@server_id, ?))", now - uptime)
                .number(connection);
        connection.commit();
        return (int) run;
    }

    @Override
    public boolean enter(Connection connection, int node) throws SQLException {
        boolean taken = Sql.of("SELECT GET_LOCK(?, 0)", lockOf(node)).number(connection) == 1;
        connection.commit();
        return taken;
    }

    @Override
    public boolean holds(Connection connection, int node) throws SQLException {
        Sql own = Sql.of("SELECT IS_USED_LOCK(?) <=> CONNECTION_ID()", lockOf(node));
        boolean held = own.number(connection) == 1;
        connection.commit();
        return held;
    }

    @Override
    public void leave(Connection connection, int node) throws SQLException {
        Sql.of("DO RELEASE_LOCK(?)", lockOf(node)).execute(connection);
        connection.commit();
    }

    @Override
    public List<Sighting> holders(Connection connection, int subscription, Duration lease) throws SQLException {
        Sql holders = Sql.of(
                "SELECT holder, IS_USED_LOCK(?) IS NOT NULL FROM (SELECT DISTINCT holder FROM ? AND holder <> 0) h",
                lockOf(Sql.of("holder >> 32")),
                leased(subscription));
        return transactions.run(
                connection,
                () -> holders.all(connection, row -> new Sighting(Holder.of(row.getLong(1)), row.getBoolean(2))));
    }

    @Override
    public void endLeases(Connection connection, int subscription, Holder holder) throws SQLException {
        transactions.run(connection, () -> {
            List<Long> held = Sql.of("SELECT position FROM ? AND holder = ?", leased(subscription), holder.column())
                    .numbers(connection);
            List<Long> locked = Sql.of(
                            "SELECT i.n FROM ? WHERE state = 'running' AND holder = ? FOR UPDATE SKIP LOCKED",
                            pending.at(subscription, held),
                            holder.column())
                    .numbers(connection);
            return Sql.of("SELECT IS_FREE_LOCK(?)", lockOf(holder.node())).number(connection) == 1
                    ? Sql.of("UPDATE ? SET due_at = UTC_TIMESTAMP(6), holder = 0", pending.at(subscription, locked))
                            .execute(connection)
                    : 0;
        });
    }

    private Sql leased(int subscription) {
        return namespace.sql("""
                waybill_pending FORCE INDEX (by_state)
                WHERE state = 'running' AND subscription_id = ? AND due_at > UTC_TIMESTAMP(6)""", subscription);
    }

    private static Sql lockOf(Object node) {
        return Sql.of("CONCAT('waybill:node:', ?)", node);
    }
}
