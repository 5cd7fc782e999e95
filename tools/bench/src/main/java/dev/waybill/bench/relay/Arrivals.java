package dev.waybill.bench.relay;

import dev.waybill.bench.work.Payment.Shape;
import dev.waybill.cli.CommandFailure;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.Consumer;

/** What a broker holds after a run. Each key's payments were published in the order of their ids. */
final class Arrivals implements Consumer<byte[]> {

    private final int events;
    private final BitSet seen = new BitSet();
    private final int[] latest = new int[Shape.USUAL.keys()];
    private int repeated;
    private int outOfOrder;
    private int foreign;

    Arrivals(int events) {
        this.events = events;
        Arrays.fill(latest, -1);
    }

    static void check(Broker.Target target, int events) throws Exception {
        Arrivals arrivals = new Arrivals(events);
        target.read(arrivals);
        arrivals.requireEachOnceInOrder();
    }

    @Override
    public synchronized void accept(byte[] body) {
        int id = PlainEvent.idIn(body);
        if (id < 0 || id >= events) {
            foreign++;
        } else if (seen.get(id)) {
            repeated++;
        } else {
            seen.set(id);
            int key = id % Shape.USUAL.keys();
            if (id < latest[key]) {
                outOfOrder++;
            }
            latest[key] = Math.max(id, latest[key]);
        }
    }

    synchronized void requireEachOnceInOrder() {
        int missing = events - seen.cardinality();
        if (missing + repeated + outOfOrder + foreign > 0) {
            throw CommandFailure.failed("The broker does not hold each of the " + events + " events once and in order: "
                    + missing + " missing, " + repeated + " repeated, " + outOfOrder + " out of order, " + foreign
                    + " unknown.");
        }
    }
}
