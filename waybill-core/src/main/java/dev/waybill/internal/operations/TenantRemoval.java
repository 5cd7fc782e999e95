package dev.waybill.internal.operations;

import dev.waybill.Status;
import dev.waybill.WaybillException;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.sequence.Messages;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.SubscriptionStore.Known;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.TenantStore;
import dev.waybill.internal.store.TenantStore.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Removes all that is stored of one tenant, a small batch in each transaction. One that is cut short can be run again. */
record TenantRemoval(Desk desk, String tenant, String reason) {

    /** Returns how many events and messages it has removed. */
    long run() {
        Names.reason(reason);
        desk.change(connection -> {
            requireStill(connection);
            return record(connection, "began");
        });
        long removed = 0;
        for (Table table : Table.values()) {
            if (table == Table.LOG) {
                emptyOutbox();
            }
            long rows = removeFrom(table);
            removed += table != Table.ENDPOINT && table.compareTo(Table.LOG) <= 0 ? rows : 0;
        }
        String outcome = "finished, with " + removed + " events";
        desk.change(connection -> {
            // Its lanes can now run to the log's end and merge, or they would hold pruning back.
            for (Known known : store().subscriptions().all(connection)) {
                store().subscriptions().lockLanes(connection, known.id());
                store().repairs().setPaused(connection, known.id(), tenant, false);
            }
            return record(connection, outcome);
        });
        return removed;
    }

    private long removeFrom(Table table) {
        long removed = 0;
        TenantStore.Step step = new TenantStore.Step(0, null, true);
        while (step.more()) {
            step = removeSome(table, step.reached());
            removed += step.removed();
        }
        return removed;
    }

    private TenantStore.Step removeSome(Table table, @Nullable Object after) {
        return desk.connect(connection -> store().subscriptions().withRegistry(connection, () -> {
            requireStill(connection);
            return store().rowsOf(tenant).remove(connection, table, after);
        }));
    }

    /** The sequencer copies the outbox without a lock, so nothing can be removed there. */
    private void emptyOutbox() {
        try (RetryingSession session = new RetryingSession(desk.connections(), Duration.ZERO)) {
            Sequencer.drain(store(), session, new Messages());
        } catch (SQLException e) {
            throw new WaybillException("The operation failed: " + e.getMessage(), e);
        }
    }

    private void requireStill(Connection connection) throws SQLException {
        for (Known known : store().subscriptions().all(connection)) {
            if (!store().repairs().pausedTenants(connection, known.id()).contains(tenant)) {
                throw new IllegalStateException(known.name() + " is not paused for the tenant " + Text.quote(tenant)
                        + ". Pause every subscription for it first: what it is still owed will never be delivered.");
            }
            if (known.kind() == Status.Kind.EXTERNAL
                    && store().repairs().hasLiveLease(connection, known.id(), TenantFilter.of(tenant))) {
                throw new IllegalStateException(
                        known.name() + " has calls under way for the tenant. Let them end first.");
            }
        }
    }

    private long record(Connection connection, String stage) throws SQLException {
        return store().actions()
                .add(connection, desk.actor(), "remove tenant", "", Text.quote(tenant) + ": " + stage, reason);
    }

    private Store store() {
        return desk.store();
    }
}
