package dev.waybill.internal.deliver.lane;

/** How many events a lane's next transaction may take, after what has gone wrong with the last ones. */
final class GroupSize {

    private final int max;
    private int limit;
    /** Past this size, groups have met others' locks, and grow slowly. */
    private int safe;

    private int alone;
    private int last = 1;

    GroupSize(int max) {
        this.max = max;
        this.limit = max;
        this.safe = max;
    }

    int next() {
        return alone > 0 ? 1 : limit;
    }

    int max() {
        return max;
    }

    void began(int events) {
        last = events;
    }

    /** The size of the group that began last. */
    int last() {
        return last;
    }

    /** Forgets that groups had to shrink. */
    void fill() {
        limit = max;
        safe = max;
    }

    void finished(int events) {
        if (alone > 0) {
            alone--;
        } else if (events >= limit) {
            limit = Math.min(max, limit < safe ? Math.min(safe, 2 * limit) : limit + 1 + limit / 8);
        }
    }

    /** It may double again at once. */
    void shrinkTo(int events) {
        limit = events;
    }

    void gaveWay(int events) {
        limit = Math.max(1, events / 2);
        safe = limit;
    }

    /** The culprit is among the first so many events of the group, which now run alone. */
    void failed(int suspects) {
        alone = suspects;
    }
}
