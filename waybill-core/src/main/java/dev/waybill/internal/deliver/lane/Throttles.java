package dev.waybill.internal.deliver.lane;

import java.time.Duration;
import java.util.concurrent.Semaphore;

/** Work that only a few of a node's lanes may do at once. */
final class Throttles {

    private static final long SUSPECT_NANOS = Duration.ofSeconds(1).toNanos();

    /** For events of many megabytes, so that the heap does not depend on the number of workers. */
    final Semaphore oversized = new Semaphore(2);

    private long suspectUntil = System.nanoTime();

    /**
     * Lets in one event whose last attempt never finished. Run together, the one that kills the process would spend
     * the attempts of all the others. The next is let in after a second in any case, so that a slow one delays nobody.
     */
    synchronized boolean admitSuspect() {
        if (System.nanoTime() - suspectUntil < 0) {
            return false;
        }
        suspectUntil = System.nanoTime() + SUSPECT_NANOS;
        return true;
    }

    synchronized void suspectSurvived() {
        suspectUntil = System.nanoTime();
    }
}
