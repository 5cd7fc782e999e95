package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Status.Kind;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.store.RepairStore;
import dev.waybill.internal.store.SubscriptionStore;
import dev.waybill.internal.store.SubscriptionStore.Known;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.subscription.Registrar;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Changing subscriptions. */
final class SubscriptionWork {

    private final Desk desk;
    private final SubscriptionStore subscriptions;
    private final RepairStore repairs;

    SubscriptionWork(Desk desk) {
        this.desk = desk;
        this.subscriptions = desk.store().subscriptions();
        this.repairs = desk.store().repairs();
    }

    /** For one subscription, or for all if none is named. */
    void setPaused(@Nullable String name, boolean paused) {
        String tenant = desk.tenantOfLanes();
        desk.change(connection -> {
            for (Known known : name == null ? subscriptions.all(connection) : List.of(desk.find(connection, name))) {
                if (paused != (tenant == null ? known.paused() : isPausedFor(connection, known, tenant))) {
                    subscriptions.lockLanes(connection, known.id());
                    if (tenant == null) {
                        repairs.setPaused(connection, known.id(), paused);
                    } else {
                        repairs.setPaused(connection, known.id(), tenant, paused);
                    }
                    desk.record(connection, paused ? "pause" : "resume", known.id(), "", "");
                }
            }
            return true;
        });
    }

    void doubt(String name) {
        desk.change(connection -> {
            Known known = desk.find(connection, name);
            if (known.kind() == Kind.RELAY) {
                throw new IllegalArgumentException(
                        known.name() + " is a relay, which sends again whatever it is unsure of. It needs no doubt.");
            }
            if (known.kind() == Kind.TRANSACTIONAL) {
                throw new IllegalArgumentException(
                        known.name() + " is transactional, so its effects are never in doubt.");
            }
            return desk.record(
                    connection, "doubt", known.id(), "through position " + repairs.doubt(connection, known.id()), "");
        });
    }

    void rename(String name, String newName) {
        Names.label("new name", newName);
        desk.change(connection -> {
            Known known = desk.find(connection, name);
            if (known.name().equals(newName)) {
                return 0L;
            }
            if (subscriptions.find(connection, List.of(newName)).stream().anyMatch(other -> other.id() != known.id())) {
                throw new IllegalArgumentException(
                        "Another subscription has or had the name " + Text.quote(newName) + ". Choose one never used.");
            }
            subscriptions.addNames(connection, known.id(), List.of(newName));
            subscriptions.rename(connection, known.id(), newName);
            return desk.record(connection, "rename", known.id(), "from " + known.name(), "");
        });
    }

    void addLanes(String name, int total) {
        desk.change(connection -> {
            Known known = desk.hold(connection, name);
            if (known.kind() == Kind.EXTERNAL) {
                throw new IllegalArgumentException(
                        known.name() + " is external, and has no use for lanes. Raise its concurrency.");
            }
            between("The number of lanes", total, known.lanes(), 64);
            new Registrar(subscriptions, connection).grow(known, total, known.kind() == Kind.TRANSACTIONAL ? total : 0);
            return desk.record(connection, "add lanes", known.id(), "from " + known.lanes() + " to " + total, "");
        });
    }

    int narrow(String name, String pattern) {
        TypePattern.parse(pattern);
        return desk.change(connection -> {
            Known known = desk.hold(connection, name);
            if (!known.patterns().contains(pattern) || known.patterns().size() == 1) {
                throw new IllegalArgumentException(known.name() + " has the patterns " + new TreeSet<>(known.patterns())
                        + ". Name one of them, and leave at least one; or remove the subscription.");
            }
            if (repairs.othersDependOn(connection, known.id(), pattern)) {
                throw new IllegalStateException(known.name() + " has a backlog that it wants only through " + pattern
                        + ", from before its other patterns were added. Let it catch up first.");
            }
            requireNoCalls(connection, known);
            List<Long> unwanted = repairs.removePattern(connection, known.id(), pattern);
            long action =
                    desk.record(connection, "narrow", known.id(), "without " + pattern, "its type is no longer wanted");
            desk.store().pending().skip(connection, known.id(), unwanted, action);
            return unwanted.size();
        });
    }

    void remove(String name) {
        desk.change(connection -> {
            Known known = desk.find(connection, name);
            if (known.attended() && !known.paused()) {
                throw new IllegalStateException(
                        "A node has served " + known.name() + " lately. If it is to go all the same, pause it first.");
            }
            subscriptions.lockLanes(connection, known.id());
            desk.record(connection, "remove", known.id(), "with " + new TreeSet<>(known.patterns()), "");
            repairs.remove(connection, known.id());
            return true;
        });
    }

    long replay(Replay replay) {
        String tenant = desk.tenantOfLanes();
        TenantFilter whose = desk.whose();
        if (required("replay", replay).isDryRun()) {
            return desk.read(connection -> distance(
                    connection, desk.find(connection, replay.subscription()), replay, start(connection, replay)));
        }
        return desk.change(connection -> {
            Known known = desk.hold(connection, replay.subscription());
            long from = start(connection, replay);
            long distance = distance(connection, known, replay, from);
            if (tenant != null) {
                desk.store().laneChanges().setApart(connection, known.id(), tenant);
            }
            repairs.rewind(connection, known.id(), from, whose);
            if (replay.isRebuild()) {
                requireNoCalls(connection, known);
                repairs.forgetFrom(connection, known.id(), from, whose);
            }
            if (replay.isRebuild() || known.kind() == Kind.RELAY) {
                // Everything goes again, and a row that stayed would hold back its key's earlier events.
                repairs.removePending(connection, known.id(), from, whose);
            }
            subscriptions.reorder(connection, known.id(), whose);
            desk.record(connection, replay.isRebuild() ? "rebuild" : "replay", known.id(), "from position " + from, "");
            return distance;
        });
    }

    Operations.ReplayPreview preview(Replay replay) {
        desk.tenantOfLanes();
        return desk.read(connection -> {
            Known known = desk.find(connection, required("replay", replay).subscription());
            long from = start(connection, replay);
            long positions = distance(connection, known, replay, from);
            boolean mustPause = replay.isRebuild() && mayBeCalling(connection, known);
            return ReplayOutlook.read(desk, connection, known, replay, from, positions, mustPause);
        });
    }

    /** An external call cannot be rolled back, so its pending row must not be taken from under it. */
    private void requireNoCalls(Connection connection, Known known) throws SQLException {
        if (mayBeCalling(connection, known)) {
            throw new IllegalStateException(
                    known.name() + " may have calls under way. Pause it, and let them end first.");
        }
    }

    private boolean mayBeCalling(Connection connection, Known known) throws SQLException {
        String tenant = desk.whose().tenant();
        boolean paused = known.paused() || (tenant != null && isPausedFor(connection, known, tenant));
        return known.kind() == Kind.EXTERNAL && (!paused || repairs.hasLiveLease(connection, known.id(), desk.whose()));
    }

    /** A rebuild also forgets the claims that lie ahead of the cursors while an earlier replay is unfinished. */
    private long distance(Connection connection, Known known, Replay replay, long from) throws SQLException {
        if (!desk.whose().isAll() && repairs.hasUnwantedFrom(connection, known.id(), from, desk.whose())) {
            throw new IllegalArgumentException(
                    "That reaches events from before " + known.name() + " asked for their types,"
                            + " which it can only be made to want for all tenants. Replay from later, or leave the tenant out.");
        }
        long claimed = replay.isRebuild() ? repairs.replayedThrough(connection, known.id()) : 0;
        return Math.max(0, Math.max(claimed, repairs.furthest(connection, known.id(), desk.whose())) - from + 1);
    }

    private boolean isPausedFor(Connection connection, Known known, String tenant) throws SQLException {
        return repairs.pausedTenants(connection, known.id()).contains(tenant);
    }

    /** Starting later than asked would pass for a whole replay, so it is refused. */
    private long start(Connection connection, Replay replay) throws SQLException {
        Timeline timeline = new Timeline(desk.store().history(), connection);
        long pruned = timeline.extent().prunedThrough();
        Instant time = replay.time();
        if (time == null ? replay.position() <= pruned : timeline.isPruned(time)) {
            throw new IllegalArgumentException("The log is pruned through position " + pruned + ", at "
                    + timeline.extent().prunedUntil() + ", and claims may be too. Replay from position " + (pruned + 1)
                    + " or later.");
        }
        return time == null ? replay.position() : timeline.firstFrom(time);
    }
}
