package dev.waybill.internal.background;

/** How much to ask of the database at once. It shrinks after a failure, so that no work is stuck at a size that cannot finish. */
public final class BatchSize {

    private final int most;
    private int size;

    public BatchSize(int most) {
        this.most = most;
        this.size = most;
    }

    public int get() {
        return size;
    }

    /** The same share of another limit. */
    public int scale(int full) {
        return (int) Math.max(1, (long) full * size / most);
    }

    public void succeeded() {
        size = Math.min(most, size + 1 + size / 4);
    }

    public void failed() {
        size = Math.max(1, size / 4);
    }
}
