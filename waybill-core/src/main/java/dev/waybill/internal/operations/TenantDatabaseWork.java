package dev.waybill.internal.operations;

import dev.waybill.SetupException;
import dev.waybill.Status;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.store.NoteStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.SubscriptionStore.Known;
import dev.waybill.internal.store.TenantFilter;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** What a node does by itself to keep its own database and its tenants' in step. Each instance is for one database. */
public final class TenantDatabaseWork {

    private final Store store;
    private final Desk desk;

    public TenantDatabaseWork(Store store, Connections connections, Runnable workChanged) {
        this.store = store;
        this.desk = new Desk(store, connections, workChanged, "waybill", TenantFilter.ALL);
    }

    /** By each name that a subscription has or had. */
    public Map<String, Boolean> pauses() {
        return desk.read(store.subscriptions()::pauses);
    }

    /**
     * In a tenant's database. Pauses and resumes what the node's own has paused or resumed since the last time, so that a
     * pause or a resume that was made only here stands. Returns the pauses that it has followed.
     */
    public Map<String, Boolean> follow(TenantDatabaseWork nodes) {
        Map<String, Boolean> seen = nodes.pauses();
        if (desk.read(connection -> differing(connection, seen)).isEmpty()) {
            return seen;
        }
        return desk.change(connection -> {
            // Read again under the lock, or a slow node could undo what a quicker one has followed.
            Map<String, Boolean> pauses = nodes.pauses();
            for (Known known : differing(connection, pauses)) {
                setPaused(connection, known, Boolean.TRUE.equals(pauses.get(known.name())));
            }
            return pauses;
        });
    }

    /** In the node's own database. Those that have moved before are let in, so that a stray cannot keep a node from starting. */
    public void admitAtStart(Set<String> tenants) {
        Set<String> moving = new TreeSet<>(tenants);
        moving.removeAll(desk.read(store.movedTenants()::all));
        moving.forEach(this::requireNothingOwed);
        moving.forEach(this::noteMoved);
    }

    public void noteMoved(String tenant) {
        desk.connect(connection -> store.dialect().transaction(connection, () -> {
            store.movedTenants().add(connection, tenant);
            return true;
        }));
    }

    /** Its new events would overtake these. FAILED ones, and what waits behind them, already ask for a person. */
    public void requireNothingOwed(String tenant) {
        Status status = desk.read(
                connection -> store.inspection(TenantFilter.of(tenant)).status(connection, tenant));
        for (Status.Subscription each : status.subscriptions()) {
            if (each.backlog() > (each.failed() > 0 ? each.waiting() : 0)) {
                throw new SetupException("The node's own database still owes " + each.name() + " events of the tenant "
                        + Text.quote(tenant) + ". Let it catch up there before it gets a database of its own.");
            }
        }
        if (desk.read(connection -> store.subjectKeys().hasKeysOf(connection, tenant))) {
            throw new SetupException("The node's own database still has subjects' keys of the tenant "
                    + Text.quote(tenant) + ". Move its rows of the table subject_key to its own database first.");
        }
    }

    /** A subscription that the node's own database lacks stays as it is: it was paused there in order to be removed. */
    private List<Known> differing(Connection connection, Map<String, Boolean> pauses) throws SQLException {
        Set<String> followed = store.followedPauses().all(connection);
        return store.subscriptions().all(connection).stream()
                .filter(known -> {
                    Boolean paused = pauses.get(known.name());
                    return paused != null && paused != followed.contains(String.valueOf(known.id()));
                })
                .toList();
    }

    private void setPaused(Connection connection, Known known, boolean paused) throws SQLException {
        if (paused != known.paused()) {
            store.subscriptions().lockLanes(connection, known.id());
            store.repairs().setPaused(connection, known.id(), paused);
            desk.record(connection, paused ? "pause" : "resume", known.id(), "as in the node's own database", "");
        }
        NoteStore followed = store.followedPauses();
        if (paused) {
            followed.add(connection, String.valueOf(known.id()));
        } else {
            followed.remove(connection, String.valueOf(known.id()));
        }
    }
}
