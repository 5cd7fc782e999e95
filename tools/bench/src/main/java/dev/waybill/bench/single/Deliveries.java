package dev.waybill.bench.single;

import dev.waybill.bench.work.Payment.Shape;
import dev.waybill.cli.CommandFailure;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** When payments reached one subscription. They are numbered from 0, and each key's must come once and in order. */
final class Deliveries {

    private static final int KEYS = Shape.USUAL.keys();

    private final int[] countOfKey = new int[KEYS];
    private long[] times = new long[KEYS];
    private int count;
    private long lastAt;
    private @Nullable String fault;

    synchronized void add(long number) {
        int key = (int) (number % KEYS);
        long expected = (long) countOfKey[key]++ * KEYS + key;
        if (number != expected && fault == null) {
            fault = "Payment " + number + " was delivered when " + expected + " was its key's next.";
        }
        if (number >= times.length) {
            times = Arrays.copyOf(times, 2 * (int) number);
        }
        lastAt = System.nanoTime();
        times[(int) number] = lastAt;
        count++;
    }

    synchronized int count() {
        return count;
    }

    /** The {@link System#nanoTime} of its delivery, or 0 before that. */
    synchronized long timeOf(int number) {
        return number < times.length ? times[number] : 0;
    }

    synchronized long lastAt() {
        return lastAt;
    }

    /** Call it once the node has stopped, so that a late repeat shows. */
    synchronized void requireOnceAndInOrder() {
        if (fault != null) {
            throw CommandFailure.failed(fault);
        }
    }
}
