package dev.waybill.internal.external;

import dev.waybill.internal.sequencing.Resident;
import dev.waybill.internal.store.PresenceStore;
import dev.waybill.internal.store.PresenceStore.Holder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a dead node from a slow one, so that the dead one's calls need not wait for their leases.
 *
 * <p>A lease cannot be short, or every pause of a JVM or of the database would repeat calls. But the operating system
 * closes a dead process's sockets, and leaves a paused one's open. So a node holds a session lock on the one connection
 * that it keeps, and names that lock in its leases. While any calls are under way the nodes look at each other's locks,
 * and end the leases of one whose lock stays free.
 *
 * <p>A live node can lose its session too. It then has two ways to say that it lives: it takes the same lock on a new
 * connection, and it renews its leases without the name on any other. {@link Absences} gives it the time for that. A
 * node that can keep no session, as behind PgBouncer or on a small pool, names no lock, and has its leases in full.
 */
final class Presence implements Resident {

    private static final Logger log = LoggerFactory.getLogger(Presence.class);

    /** It is also how soon a node with calls under way finds that it has lost its own session. */
    private static final long LOOK_NANOS = Duration.ofMillis(200).toNanos();
    /** Another node may be just about to lease what this one has heard of. */
    private static final long ALERT_NANOS = Duration.ofSeconds(2).toNanos();

    /** A session that answers no sooner may have ended without this node hearing of it. */
    private static final long DOUBT_NANOS = Duration.ofMillis(300).toNanos();

    private final PresenceStore store;
    private final Collection<Dispatcher> dispatchers;
    private final int node = ThreadLocalRandom.current().nextInt(1, Integer.MAX_VALUE);
    private volatile Holder holder = Holder.UNKNOWN;
    private volatile long alertUntil = System.nanoTime() + ALERT_NANOS;
    private volatile long tickedAt;
    private boolean firstSession = true;
    private boolean locksLast = true;

    Presence(PresenceStore store, Collection<Dispatcher> dispatchers) {
        this.store = store;
        this.dispatchers = dispatchers;
    }

    /** What this node's leases should name. */
    Holder holder() {
        return System.nanoTime() - tickedAt < DOUBT_NANOS ? holder : Holder.UNKNOWN;
    }

    /** Calls may be under way, here or elsewhere. Without any, the nodes send no queries for this. */
    void alert() {
        alertUntil = System.nanoTime() + ALERT_NANOS;
    }

    @Override
    public Stay moveIn(Connection connection) throws SQLException {
        boolean first = firstSession;
        firstSession = false;
        alert();
        return new Watch(connection, new Holder(node, store.serverRun(connection)), first);
    }

    private void show(Holder shown) {
        holder = shown;
        dispatchers.forEach(Dispatcher::wake);
    }

    private final class Watch implements Stay {

        private record Watched(Dispatcher dispatcher, Absences absences) {}

        private final Connection connection;
        private final Holder self;
        private final List<Watched> watched = new ArrayList<>();
        private long lookAt = System.nanoTime();
        private boolean entered;

        Watch(Connection connection, Holder self, boolean first) {
            this.connection = connection;
            this.self = self;
            for (Dispatcher each : dispatchers) {
                watched.add(new Watched(each, new Absences(self, first, each.subscription.lease(), lookAt)));
            }
        }

        @Override
        public void tick() throws SQLException {
            long now = System.nanoTime();
            if (locksLast && now - lookAt >= 0 && now - alertUntil <= 0) {
                lookAt = now + LOOK_NANOS;
                look();
            }
            tickedAt = System.nanoTime();
        }

        private void look() throws SQLException {
            // The server may not have noticed yet that this node's last session is over.
            if (!entered && store.enter(connection, node)) {
                entered = true;
                tickedAt = System.nanoTime();
                show(self);
            }
            for (int i = 0; locksLast && i < watched.size(); i++) {
                look(watched.get(i).dispatcher(), watched.get(i).absences());
            }
        }

        @Override
        public void close() throws SQLException {
            show(Holder.UNKNOWN);
            if (entered) {
                store.leave(connection, node);
            }
        }

        private void look(Dispatcher dispatcher, Absences absences) throws SQLException {
            int subscription = dispatcher.subscriptionId();
            List<PresenceStore.Sighting> seen =
                    store.holders(connection, subscription, dispatcher.subscription.lease());
            if (!seen.isEmpty()) {
                alert();
            }
            if (entered && !seen.stream().allMatch(PresenceStore.Sighting::present) && !store.holds(connection, node)) {
                giveUp();
                return;
            }
            for (Holder dead : absences.dead(seen, System.nanoTime())) {
                store.endLeases(connection, subscription, dead);
                dispatcher.holderDied();
            }
        }

        /** This node would look dead during every call, and could not tell the others' deaths from a restart. */
        private void giveUp() {
            locksLast = false;
            show(Holder.UNKNOWN);
            log.warn("A connection lost its session lock without an error, as when a proxy or a driver replaces the"
                    + " session. Until this node restarts, a dead node's calls may wait for their leases."
                    + " Give wakeUpDataSource(...) a direct connection that does not reconnect by itself.");
        }
    }
}
