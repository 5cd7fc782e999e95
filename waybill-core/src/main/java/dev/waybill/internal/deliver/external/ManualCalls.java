package dev.waybill.internal.deliver.external;

import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LeaseStore;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Settlement;
import dev.waybill.internal.store.Watermark;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** An external listener under test, which leases and settles one event at a time. */
public final class ManualCalls {

    /** What the test has asked for. */
    public interface Script {

        boolean repeats();

        /** How much time has been skipped since the log reached a position. */
        Duration skippedSince(long position);
    }

    private final ExternalWorkers.Context context;
    private final ExternalSubscription subscription;
    private final Script script;
    private final int id;
    private final ManualAttempts attempts;
    /** It never advances, so that the tables may be emptied between tests. */
    private final Watermark watermark = Watermark.fresh();

    private final long origin = System.nanoTime();
    private boolean mustPause;

    public ManualCalls(ExternalWorkers.Context context, int id, ExternalSubscription subscription, Script script) {
        this.context = context;
        this.subscription = subscription;
        this.script = script;
        this.id = id;
        this.attempts = new ManualAttempts(id, subscription, context.pipeline(), this::now, () -> mustPause = true);
    }

    /** Deals with one event of the lane with this number. False if none is due. */
    public boolean play(int number) throws SQLException {
        LaneRef lane = new LaneRef(id, number, subscription.routes().patterns(), subscription.ordered());
        Lease lease = lease(lane);
        if (lease == null) {
            return false;
        }
        Settlement settlement = attempts.make(lease, script.repeats());
        try (Session session = context.connections().open(Connections.PATIENCE)) {
            context.store().leases().settle(session.connection(), lane, List.of(settlement));
        }
        if (mustPause) {
            mustPause = false;
            context.pause().accept(subscription.name());
        }
        return true;
    }

    private @Nullable Lease lease(LaneRef lane) throws SQLException {
        LeaseStore store = context.store().leases();
        try (Session session = context.connections().open(Connections.PATIENCE)) {
            boolean more;
            do {
                more = store.takeIn(session.connection(), lane, Leases.MAX_BATCH, Leases.MAX_SCANNED);
            } while (more);
            long token = ThreadLocalRandom.current().nextLong();
            LeaseStore.Leased leased = store.lease(
                    session.connection(),
                    lane,
                    new LeaseStore.Demand(1, 1, true, token, subscription.lease(), null),
                    watermark);
            if (leased.nextDueIn() == null) {
                attempts.caughtUp();
            }
            return leased.leases().stream().findFirst().map(this::aged).orElse(null);
        }
    }

    private Lease aged(Lease lease) {
        Duration age = lease.age().plus(script.skippedSince(lease.event().position()));
        return ManualAttempts.changed(lease, lease.number(), lease.uncertain(), age);
    }

    private long now() {
        return System.nanoTime() - origin + script.skippedSince(0).toNanos();
    }
}
