package dev.waybill.internal.deliver.endpoints;

/**
 * How much one relay's calls may hold on a node, in all of its databases. A call that hangs keeps its part until its timeout.
 * So second calls to an endpoint may fill only a quarter, and calls to failing endpoints only half.
 */
public final class Capacity {

    private static final long BYTES = 32 << 20;

    /** What a call with a small payload counts as, which allows 2,048 of them. */
    private static final int LEAST_BYTES = 16 << 10;

    private long used;
    private long usedByFailing;

    synchronized boolean hasRoom(boolean failing) {
        return used < BYTES && (!failing || usedByFailing < BYTES / 2);
    }

    synchronized boolean hasRoomForSecondCalls() {
        return used < BYTES / 4;
    }

    synchronized void take(Call call) {
        count(call, 1);
    }

    synchronized void giveBack(Call call) {
        count(call, -1);
    }

    private void count(Call call, int sign) {
        long bytes = (long) sign * Math.max(LEAST_BYTES, call.delivery().bytes());
        used += bytes;
        usedByFailing += call.failing() ? bytes : 0;
    }
}
