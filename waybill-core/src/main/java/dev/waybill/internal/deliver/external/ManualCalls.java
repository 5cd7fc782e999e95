package dev.waybill.internal.deliver.external;

import dev.waybill.internal.deliver.policy.OutageTracker;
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

/** An external listener under test. Its calls run on the caller's thread, one at a time, and nothing times them. */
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
    private final OutageTracker outages;
    private final Outcomes outcomes;
    /** It never advances, so that the tables may be emptied between tests. */
    private final Watermark watermark = Watermark.fresh();

    private final long origin = System.nanoTime();
    private boolean mustPause;

    public ManualCalls(ExternalWorkers.Context context, int id, ExternalSubscription subscription, Script script) {
        this.context = context;
        this.subscription = subscription;
        this.script = script;
        this.id = id;
        this.outages = new OutageTracker(subscription.name(), subscription.retry(), false, this::now);
        this.outcomes = new Outcomes(subscription, outages, context.pipeline(), () -> mustPause = true);
    }

    /** Deals with one event of the lane with this number. False if none is due. */
    public boolean play(int number) throws SQLException {
        LaneRef lane = new LaneRef(id, number, subscription.routes().patterns(), subscription.ordered());
        Lease lease = lease(lane);
        if (lease == null) {
            return false;
        }
        Settlement withoutCall = outcomes.withoutCall(lease, 0);
        Settlement settlement = withoutCall != null ? withoutCall : outcomes.afterCall(callOrRepeat(lease));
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
                outages.caughtUp(0);
            }
            return leased.leases().stream().findFirst().map(this::aged).orElse(null);
        }
    }

    /** A repeat goes as after an unknown outcome: a lookup is asked first, and a listener that parks gets none. */
    private Call callOrRepeat(Lease lease) {
        boolean maySend = outcomes.maySend(lease);
        Call first = call(lease, maySend);
        boolean repeat = script.repeats() && !subscription.parks() && first.result() instanceof Result.Confirmed;
        return repeat && maySend ? call(changed(lease, lease.number() + 1, true, lease.age()), true) : first;
    }

    private Call call(Lease lease, boolean maySend) {
        Call call = new Call(id, subscription, lease, maySend, now(), ended -> {});
        call.run(context.pipeline());
        // A listener may leave its thread interrupted, which would fail whatever ran next.
        Thread.interrupted();
        return call;
    }

    private Lease aged(Lease lease) {
        Duration age = lease.age().plus(script.skippedSince(lease.event().position()));
        return changed(lease, lease.number(), lease.uncertain(), age);
    }

    private static Lease changed(Lease lease, int number, boolean uncertain, Duration age) {
        return new Lease(
                lease.event(),
                lease.attempt(),
                number,
                lease.takenOver(),
                uncertain,
                lease.suspect(),
                lease.claimed(),
                age,
                lease.outage(),
                lease.keepsBareId());
    }

    private long now() {
        return System.nanoTime() - origin + script.skippedSince(0).toNanos();
    }
}
