package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.Plan;
import dev.waybill.crashtest.cluster.Cluster;
import dev.waybill.crashtest.cluster.Operator;
import dev.waybill.crashtest.workload.Services;
import dev.waybill.testing.TestDatabase;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Tells when a storm has reached the plan's counts. Meanwhile it keeps the publishers only a little ahead of the listeners,
 * so that the deliveries happen among the faults and not in the calm after them.
 */
final class Goal implements AutoCloseable {

    private static final int SECONDS_AHEAD = 8;
    private static final String DELIVERIES = "SELECT count(*) FROM applied WHERE consumer IN ('"
            + String.join("', '", Services.SINGLE_EVENT_LISTENERS) + "')";

    private final Cluster cluster;
    private final Striker striker;
    private final Operator operator;
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
    private boolean throttled;
    private boolean closed;
    private volatile boolean reached;

    Goal(Cluster cluster, Striker striker, Operator operator) {
        this.cluster = cluster;
        this.striker = striker;
        this.operator = operator;
        if (cluster.plan().until().isSet()) {
            Future<?> unused = thread.scheduleWithFixedDelay(this::look, 3, 3, TimeUnit.SECONDS);
        }
    }

    boolean isReached() {
        return reached;
    }

    @Override
    public synchronized void close() {
        closed = true;
        thread.shutdownNow();
    }

    private void look() {
        Plan.Until until = cluster.plan().until();
        TestDatabase shop = cluster.databases().get(0);
        try {
            long backlog = operator.largestBacklog();
            throttle(backlog > (long) SECONDS_AHEAD * cluster.plan().rate());
            // An upper bound, which saves counting a large table.
            long rows = shop.number("SELECT coalesce(max(n), 0) FROM applied");
            cluster.diary().note("So far: " + striker.total() + " faults, " + rows + " effects, backlog " + backlog);
            reached = striker.total() >= until.faults()
                    && rows >= until.deliveries()
                    && shop.number(DELIVERIES) >= until.deliveries();
        } catch (RuntimeException databaseIsAway) {
            cluster.diary().note("Could not count: " + databaseIsAway);
        }
    }

    private synchronized void throttle(boolean on) {
        if (on != throttled && !closed) {
            throttled = on;
            cluster.setLoad(Math.max(1, cluster.plan().rate() / (on ? 10 : 1)), true);
        }
    }
}
