package dev.waybill.internal.deliver.external;

import dev.waybill.internal.background.BatchSize;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.LeaseStore.Disposition;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Leased;
import dev.waybill.internal.store.LeaseStore.Settlement;
import dev.waybill.internal.store.Watermark;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One dispatcher's leases, from taking them to settling them. Only its thread uses this.
 *
 * <p>A lease that is no longer there was taken over, or was lost when the database went back in time. The
 * {@link Watermark} tells which. Leasing checks it too, since the lost leases may all be settled by then.
 */
final class Leases {

    private static final Logger log = LoggerFactory.getLogger(Leases.class);

    static final int MAX_BATCH = 500;
    static final int MAX_SCANNED = 20_000;

    private interface Batch<T> {
        T run() throws SQLException;
    }

    private final LeaseStore store;
    private final LaneRef lane;
    private final ExternalSubscription subscription;
    private final LongSupplier clock;
    private final Runnable wentBack;
    private final RecentLeases recent = new RecentLeases();
    private final BatchSize takenIn = new BatchSize(MAX_BATCH);
    private final BatchSize leased = new BatchSize(MAX_BATCH);
    private final BatchSize settled = new BatchSize(MAX_BATCH);
    private final List<Settlement> unrecorded = new ArrayList<>();
    private Watermark watermark = Watermark.fresh();
    /** The token of leases that may have been granted, and that no call has been given. */
    private @Nullable Long unused;

    private long askedAt;
    private long renewAt = Long.MAX_VALUE;

    Leases(LeaseStore store, LaneRef lane, ExternalSubscription subscription, LongSupplier clock, Runnable wentBack) {
        this.store = store;
        this.lane = lane;
        this.subscription = subscription;
        this.clock = clock;
        this.wentBack = wentBack;
    }

    /** Returns whether the log may hold more. */
    boolean takeIn(Connection connection, LaneRef from) throws SQLException {
        return sized(takenIn, () -> store.takeIn(connection, from, takenIn.get(), takenIn.scale(MAX_SCANNED)));
    }

    /** The leases are given back at the next {@link #record}, unless they are kept with {@link #keep} before. */
    Leased take(
            Connection connection,
            LaneRef from,
            int events,
            int bytes,
            boolean suspect,
            LeaseStore.@Nullable Choice choice)
            throws SQLException {
        while (true) {
            long token = ThreadLocalRandom.current().nextLong();
            LeaseStore.Demand demand = new LeaseStore.Demand(
                    Math.min(events, leased.get()), leased.scale(bytes), suspect, token, subscription.lease(), choice);
            askedAt = clock.getAsLong();
            unused = token;
            Leased answer = sized(leased, () -> store.lease(connection, from, demand, watermark));
            Watermark advanced = answer.watermark();
            if (advanced != null) {
                watermark = advanced;
                return answer;
            }
            doubtIfLost(connection);
        }
    }

    /**
     * False if calls must not start under the leases just taken. After a pause they may have been taken over, and then
     * must not be sent behind the other node's back. Or too little may be left of them to cover their calls.
     */
    boolean keep(Connection connection, List<Lease> taken, BooleanSupplier stillRoom) throws SQLException {
        if (!taken.isEmpty()) {
            long now = clock.getAsLong();
            if (!isFresh(askedAt)
                    && !(renew(connection, taken.stream().map(Lease::attempt).toList()) && isFresh(now))) {
                return false;
            }
            if (!stillRoom.getAsBoolean()) {
                return false;
            }
            renewAt = Math.min(renewAt, askedAt + subscription.lease().toNanos() / 3);
        }
        unused = null;
        return true;
    }

    /** Each lease that is kept passes through here. Where a repeat is harmless, nothing need be remembered. */
    Lease remember(Lease lease) {
        return subscription.parks() || subscription.lookup() != null ? recent.add(lease, watermark.leasedAt()) : lease;
    }

    long renewAt() {
        return renewAt;
    }

    void renewIfDue(Connection connection, Calls calls) throws SQLException {
        long now = clock.getAsLong();
        if (now >= renewAt) {
            List<Attempt> held = Stream.concat(
                            calls.attempts().stream(), unrecorded.stream().map(Settlement::attempt))
                    .toList();
            if (!held.isEmpty()) {
                renew(connection, held);
            }
            renewAt =
                    held.isEmpty() ? Long.MAX_VALUE : now + subscription.lease().toNanos() / 3;
        }
    }

    /** It takes effect at the next {@link #record}. */
    void settle(Settlement settlement) {
        unrecorded.add(settlement);
    }

    boolean mustRecord() {
        return unused != null || !unrecorded.isEmpty();
    }

    /** Returns whether it has scheduled a retry. */
    boolean record(Connection connection) throws SQLException {
        if (unused != null) {
            store.undoLease(connection, lane, unused);
            unused = null;
        }
        boolean retries = unrecorded.stream().anyMatch(each -> each.disposition() == Disposition.DUE);
        while (!unrecorded.isEmpty()) {
            List<Settlement> batch = unrecorded.subList(0, Math.min(unrecorded.size(), settled.get()));
            if (sized(settled, () -> store.settle(connection, lane, batch)) < batch.size()) {
                doubtIfLost(connection);
            }
            batch.clear();
        }
        return retries;
    }

    /** Returns whether all of them are still held. */
    private boolean renew(Connection connection, List<Attempt> attempts) throws SQLException {
        if (store.renew(connection, lane, attempts, subscription.lease()) == attempts.size()) {
            return true;
        }
        doubtIfLost(connection);
        return false;
    }

    private void doubtIfLost(Connection connection) throws SQLException {
        OptionalLong lostAfter = store.doubtIfLost(connection, lane, watermark, subscription.parks());
        if (lostAfter.isPresent()) {
            recent.lostAfter(lostAfter.getAsLong());
            wentBack.run();
            log.warn(
                    "Subscription {}: the database has lost commits, as in a failover, and with them the record of some"
                            + " calls. Its policy for unknown outcomes applies to the events that may have been called.",
                    subscription.name());
        }
    }

    private boolean isFresh(long asked) {
        return clock.getAsLong() - asked
                < Math.min(subscription.lease().toNanos() / 2, ExternalSubscription.TIME_TO_START.toNanos());
    }

    private static <T> T sized(BatchSize size, Batch<T> batch) throws SQLException {
        try {
            T result = batch.run();
            size.succeeded();
            return result;
        } catch (SQLException e) {
            size.failed();
            throw e;
        }
    }
}
