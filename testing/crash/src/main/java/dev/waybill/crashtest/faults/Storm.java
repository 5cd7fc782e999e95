package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.cluster.Cluster;
import dev.waybill.crashtest.cluster.Operator;
import dev.waybill.crashtest.workload.SharedClock;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Lets the schedule's faults overlap, under full load. */
public final class Storm {

    /** How long a fault looks for a victim. A failover may have to wait for the others, and gets longer. */
    private static final long PATIENCE_MILLIS = 10_000;

    private Storm() {}

    public static void run(Cluster cluster, Striker striker, Operator operator)
            throws InterruptedException, ExecutionException {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (Goal goal = new Goal(cluster, striker, operator)) {
            long start = SharedClock.millis();
            List<Future<?>> faults = new ArrayList<>();
            cluster.setLoad(cluster.plan().rate(), true);
            for (Schedule.Due due : Schedule.of(cluster.plan())) {
                Thread.sleep(Math.max(0, start + due.atMillis() - SharedClock.millis()));
                if (goal.isReached()) {
                    break;
                }
                long patience = due.fault().isFailover() ? 6 * PATIENCE_MILLIS : PATIENCE_MILLIS;
                faults.add(threads.submit(() -> {
                    Optional<Blow> blow =
                            striker.strike(due.fault(), due.seed(), false, SharedClock.millis() + patience);
                    if (blow.isPresent()) {
                        blow.get().end();
                    }
                    return null;
                }));
            }
            for (Future<?> fault : faults) {
                fault.get();
            }
        } finally {
            threads.shutdownNow();
        }
        cluster.setLoad(0, false);
    }
}
