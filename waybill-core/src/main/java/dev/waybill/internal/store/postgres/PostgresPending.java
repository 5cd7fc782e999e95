package dev.waybill.internal.store.postgres;

import static dev.waybill.internal.store.postgres.PostgresDriver.longs;

import dev.waybill.internal.store.PendingStore;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.Wants;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

record PostgresPending(PostgresDialect db) implements PendingStore {

    @Override
    public void park(Connection connection, int subscription, List<Long> positions, boolean ordered)
            throws SQLException {
        db.sql("SELECT waybill_park(?, ?, ?)", subscription, longs(positions), ordered)
                .execute(connection);
    }

    @Override
    public void release(Connection connection, int subscription, List<Long> positions) throws SQLException {
        db.sql("SELECT waybill_release(?, ?)", subscription, longs(positions)).execute(connection);
    }

    @Override
    public void skip(Connection connection, int subscription, List<Long> positions, long action) throws SQLException {
        db.sql("SELECT waybill_drop(?, ?, 'skipped', ?)", subscription, longs(positions), action)
                .execute(connection);
    }

    @Override
    public void unclaimFrom(Connection connection, int subscription, long from, TenantFilter whose)
            throws SQLException {
        db.sql("""
                DELETE FROM waybill_claim c USING waybill_log l
                WHERE c.consumer = ? AND c.source = l.source AND c.event_id = l.event_id AND l.position >= ? AND ?""", Wants.consumer(subscription), from, whose.admitting(db)).execute(connection);
    }
}
