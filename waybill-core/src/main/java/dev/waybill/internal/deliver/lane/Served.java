package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.internal.subscription.Subscription;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The scheduler's books on one subscription. The scheduler's lock guards them. */
final class Served {

    enum Status {
        IDLE,
        READY,
        RUNNING,
        /** Backing off: only its timer makes it ready. */
        RESTING
    }

    /** The books on one lane. */
    static final class Slot {
        final Served served;
        final Lane lane;
        final Trouble trouble;
        long bucketMask;
        Status status = Status.IDLE;
        /** Whether work arrived during its turn, perhaps after the turn's read. */
        boolean wokenAgain;

        @Nullable
        Future<?> timer;

        long timerAt;

        private Slot(Served served, int firstBucket) {
            this.served = served;
            this.lane = new Lane(served.id, served.subscription, firstBucket, served.outages);
            this.trouble = new Trouble("deliver to the listener " + served.subscription.name());
        }
    }

    final int id;
    final Subscription subscription;
    final OutageTracker outages;
    final Map<Integer, Slot> slots = new HashMap<>();
    final Queue<Slot> ready = new ArrayDeque<>();
    int running;
    /** Threads of abandoned turns that have not come back. */
    int stuck;

    Served(int id, Subscription subscription) {
        this.id = id;
        this.subscription = subscription;
        this.outages = new OutageTracker(subscription.name(), subscription.retry(), true, OutageTracker.realTime());
    }

    boolean isRelay() {
        return subscription instanceof RelaySubscription;
    }

    Slot slot(int firstBucket) {
        return slots.computeIfAbsent(firstBucket, first -> new Slot(this, first));
    }
}
