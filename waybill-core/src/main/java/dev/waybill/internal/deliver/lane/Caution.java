package dev.waybill.internal.deliver.lane;

/**
 * Finds an event that kills the process. After a start, a lane's first attempt is counted before it runs, and a
 * transaction takes only one event more than the lane has survived. So within a few restarts the killer comes first.
 *
 * <p>The log and the pending table take turns, and each has a first event of its own. Otherwise a long queue in one would
 * let a killer in the other go uncounted at every restart.
 */
final class Caution {

    private long survivedFromLog;
    private long survivedPending;
    private long sendable = 1;

    boolean countsFirst(boolean fromLog) {
        return survived(fromLog) == 0;
    }

    /** How many of so many events the next transaction may take. */
    int limit(boolean fromLog, int events) {
        return countsFirst(fromLog) ? 1 : (int) Math.min(events, Math.max(sendable, survived(fromLog) + 1));
    }

    /** The process has outlived these events, whether they failed or not. */
    void survived(boolean fromLog, int events) {
        survivedFromLog += fromLog ? events : 0;
        survivedPending += fromLog ? 0 : events;
    }

    /**
     * For a relay, whose sources take turns after every batch and so can share one size. It doubles whatever was sent,
     * because a page of queues that is cut short goes out in narrow waves.
     */
    void sent(boolean fromLog) {
        survived(fromLog, 1);
        sendable = Math.min(Integer.MAX_VALUE, 2 * sendable);
    }

    private long survived(boolean fromLog) {
        return fromLog ? survivedFromLog : survivedPending;
    }
}
