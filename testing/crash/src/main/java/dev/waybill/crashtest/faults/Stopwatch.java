package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.cluster.Backlog;
import dev.waybill.crashtest.cluster.Cluster;
import dev.waybill.crashtest.workload.SharedClock;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * Strikes one fault at a time under a light load, so that each delay has one cause. The victim stays dead, frozen or cut
 * off until the other nodes have delivered everything.
 */
public final class Stopwatch {

    /** The time in which all that a fault held up was delivered. */
    public record Span(Fault fault, long from, long until) {}

    private static final int RATE = 100;

    private Stopwatch() {}

    public static List<Span> run(Cluster cluster, Striker striker, Backlog backlog)
            throws InterruptedException, IOException {
        Random seeds = new Random(cluster.plan().seed());
        List<Span> spans = new ArrayList<>();
        for (Fault fault : cluster.plan().faults().timed()) {
            warmUp(cluster, backlog);
            cluster.setLoad(RATE, false);
            Thread.sleep(300);
            long deadline = SharedClock.millis() + Wait.DEADLINE.toMillis();
            Optional<Blow> blow = striker.strike(fault, seeds.nextLong(), true, deadline);
            if (blow.isPresent()) {
                // Long enough for events to meet the fault in every lane.
                Thread.sleep(1500);
                cluster.setLoad(0, false);
                boolean resumed = backlog.awaitEmpty();
                long until = SharedClock.millis();
                blow.get().end();
                cluster.closeSilencedConnections();
                if (!resumed) {
                    cluster.surprise("Delivery did not resume while this lasted: " + fault.label() + ".");
                    backlog.awaitEmpty();
                    until = SharedClock.millis();
                }
                spans.add(new Span(fault, blow.get().from(), until));
            }
        }
        return spans;
    }

    /** A node that has just started, or whose connections the last fault broke, would be slow for that reason. */
    private static void warmUp(Cluster cluster, Backlog backlog) throws InterruptedException, IOException {
        cluster.awaitReady();
        cluster.setLoad(RATE, false);
        Thread.sleep(700);
        cluster.awaitEventsForAll();
        cluster.setLoad(0, false);
        backlog.awaitEmpty();
    }
}
