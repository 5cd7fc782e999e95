package dev.waybill.internal.deliver.external;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.LimitStore;
import dev.waybill.internal.store.LimitStore.Share;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.subscription.ExternalSubscription;
import dev.waybill.internal.subscription.Limit;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.UUID;

/**
 * Keeps one listener's limit for all nodes, in the node's own database, whichever databases its events are in. It fetches credit
 * for the node's {@link Allowance} when a dispatcher waits, and returns what is not used. The node's stored <em>share</em> is
 * never less than its calls and its credit, and runs out like a lease unless it is renewed. Times are nanoseconds since it was
 * made, but for the database's.
 */
final class TotalLimit {

    /** Nothing announces that another node's call has ended. */
    private static final long LOOK_AGAIN_NANOS = Duration.ofMillis(100).toNanos();

    /** Nor that another node has returned its turn under a slow rate. */
    private static final long LONGEST_WAIT_NANOS = Duration.ofSeconds(1).toNanos();

    private static final Duration FAREWELL = Duration.ofSeconds(2);

    final Trouble trouble;

    private final int id;
    private final Limit limit;
    private final long leaseNanos;
    private final Store store;
    private final LimitStore limits;
    private final Connections connections;
    private final Allowance allowance;
    private final Loop loop;
    private final String node = UUID.randomUUID().toString();
    private final long origin = System.nanoTime();
    private final Backoff outage = Backoff.forOutage();
    private volatile boolean stopping;
    private int stored;
    private long renewAt;
    private long askAt;
    private long restUntil;

    /** The database's time of the next call, as this node last set it. */
    private long nextCall;

    TotalLimit(
            int id,
            ExternalSubscription subscription,
            ExternalWorkers.Context context,
            Threading threading,
            Allowance allowance) {
        this.id = id;
        this.limit = subscription.totalLimit();
        this.leaseNanos = subscription.lease().toNanos();
        this.store = context.store();
        this.limits = store.limits();
        this.connections = context.connections();
        this.allowance = allowance;
        this.trouble = new Trouble("keep the total limit of the listener " + subscription.name());
        this.loop = threading.loop("limit", this::step);
        allowance.drawOn(loop::wake);
    }

    void start() {
        loop.start();
    }

    /** Gives the share back, if the database answers promptly. */
    void stop() {
        stopping = true;
        loop.awaitEnd(FAREWELL, () -> {});
    }

    private long step() {
        boolean last = stopping;
        Allowance.Need need = allowance.need();
        int held = limit.boundsConcurrency() ? need.held() : 0;
        int wanted = last ? 0 : need.wanted();
        boolean changed = held != stored || (need.returned() > 0 && limit.boundsRate());
        long at = Math.min(wanted > 0 ? askAt : Turns.NEVER, held > 0 ? renewAt : Turns.NEVER);
        long wait = Math.max(restUntil, changed ? 0 : at) - now();
        if (wait <= 0) {
            tryExchange(held, need.returned(), wanted);
            // Credit that is not granted at once stays for the round that begins now. Its end wakes this loop.
            wait = wanted > 0 && askAt > now() ? Math.min(LOOK_AGAIN_NANOS, askAt - now()) : LOOK_AGAIN_NANOS;
        }
        return last ? Loop.DONE : need.granted() ? Math.min(wait, LOOK_AGAIN_NANOS) : wait;
    }

    private void tryExchange(int held, int returned, int wanted) {
        long began = now();
        try (Session session = connections.open(Connections.PATIENCE)) {
            Connection connection = session.connection();
            int got = store.dialect().transaction(connection, () -> exchange(connection, held, returned, wanted));
            stored = limit.boundsConcurrency() ? held + got : 0;
            renewAt = began + leaseNanos / 3;
            trouble.succeeded();
            outage.reset();
            if (got > 0) {
                allowance.credit(got);
            }
        } catch (SQLException | RuntimeException | Error e) {
            // The commit may have been made.
            stored = -1;
            trouble.failed(e);
            restUntil = now() + outage.next().toNanos();
        }
    }

    /** Returns how much credit it has got. */
    private int exchange(Connection connection, int held, int returned, int wanted) throws SQLException {
        long time = limits.lock(connection, id);
        int free = limit.boundsConcurrency() ? limit.concurrency() - held - othersCalls(connection, time) : wanted;
        int got = Math.max(0, Math.min(wanted, free));
        askAt = got < wanted ? now() + LOOK_AGAIN_NANOS : 0;
        if (limit.boundsRate()) {
            got = pace(connection, time, returned, got);
        }
        if (limit.boundsConcurrency() && held + got > 0) {
            limits.addShare(connection, id, new Share(node, held + got, time + leaseNanos));
        }
        return got;
    }

    /** It removes this node's share, and those that have run out or date from before the clock was set back. */
    private int othersCalls(Connection connection, long time) throws SQLException {
        int calls = 0;
        for (Share share : limits.shares(connection, id)) {
            if (share.node().equals(node) || share.until() < time || share.until() > time + 2 * leaseNanos) {
                limits.removeShare(connection, id, share);
            } else {
                calls += share.calls();
            }
        }
        return calls;
    }

    /** Returns how many of the calls the rate allows. */
    private int pace(Connection connection, long time, int returned, int calls) throws SQLException {
        long spacing = limit.spacing().toNanos();
        long before = limits.nextCallOfAll(connection, id);
        // Turns go back only if no other node has taken a later one. The stored time may come of a stricter limit.
        RateLimit rate = new RateLimit(
                limit.spacing(), Math.min(before == nextCall ? before - returned * spacing : before, time + spacing));
        int allowed = Math.min(calls, rate.allowed(time));
        for (int i = 0; i < allowed; i++) {
            rate.used(time);
        }
        if (rate.nextAt() != before) {
            nextCall = rate.nextAt();
            limits.setNextCallOfAll(connection, id, nextCall);
        }
        askAt = Math.max(askAt, now() + Math.min(rate.nextAt() - time, LONGEST_WAIT_NANOS));
        return allowed;
    }

    private long now() {
        return System.nanoTime() - origin;
    }
}
