package dev.waybill.internal.background;

/**
 * How much a repeated job takes on at once, so that it is never stuck at a size that cannot finish.
 *
 * <p>A limit on time that Waybill does not know of, such as the server's statement timeout or the
 * driver's socket timeout, fails a batch that is too large, and would fail it again. Timeouts take
 * too many forms to tell them from other failures, so every failure cuts the size to a quarter,
 * down to one. Every success doubles it, which undoes an outage within a few batches.
 *
 * <p>A size that fails although smaller ones succeed wastes a whole timeout each time that it is
 * tried. So after each such failure, the size stays below it for twice as many batches as before.
 */
public final class BatchSize {
    private static final int LONGEST_HOLD = 64;

    private final int most;
    private int size;

    /** The size at which a batch last failed straight after a success. */
    private int tooLarge;

    /** How many more batches must succeed before that size is tried again, and how many had to. */
    private int hold;

    private int lastHold;
    private boolean failing;

    /** Starts at {@code most}, and never exceeds it. */
    public BatchSize(int most) {
        if (most < 1) {
            throw new IllegalArgumentException("A batch holds at least one item, not " + most);
        }
        this.most = most;
        this.size = most;
    }

    /** How many items the next batch may hold. */
    public synchronized int get() {
        return size;
    }

    /** The same share of another limit, such as one on bytes or on rows scanned. At least one. */
    public synchronized int scale(int full) {
        return (int) Math.max(1, (long) full * size / most);
    }

    public synchronized void succeeded() {
        failing = false;
        if (size >= tooLarge) {
            hold = 0;
            lastHold = 0;
        }
        int doubled = (int) Math.min(most, 2L * size);
        if (hold > 0 && doubled >= tooLarge) {
            hold--;
        } else {
            size = doubled;
        }
    }

    public synchronized void failed() {
        if (!failing) {
            failing = true;
            tooLarge = size;
            lastHold = Math.min(LONGEST_HOLD, Math.max(1, 2 * lastHold));
            hold = lastHold;
        }
        size = Math.max(1, size / 4);
    }
}
