package dev.waybill.internal.deliver.lane;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** Work that only a few of a node's lanes may do at once. */
final class Gates {

    /** How long a lane rests when a gate is shut. */
    static final Duration REST = Duration.ofMillis(20);

    private static final long SUSPECT_NANOS = Duration.ofSeconds(1).toNanos();

    private static final long PRECEDENCE_NANOS = Duration.ofSeconds(5).toNanos();

    private record Precedence(Lane lane, long until) {}

    /** For events of many megabytes, so that the heap does not depend on the number of workers. */
    final Semaphore oversized = new Semaphore(2);

    final SingleFile singleFile = new SingleFile();

    private final Map<Integer, Precedence> precedence = new HashMap<>();
    private long suspectUntil = System.nanoTime();

    /**
     * Lets in one event whose last attempt never finished. Run together, the one that kills the process would spend
     * the attempts of all the others. The gate reopens by itself, so that a slow one delays nobody for long.
     */
    synchronized boolean admitSuspect() {
        if (System.nanoTime() - suspectUntil < 0) {
            return false;
        }
        suspectUntil = System.nanoTime() + SUSPECT_NANOS;
        return true;
    }

    /** On a hot row, the lane that has just won would win again. One that keeps losing has the others wait. */
    synchronized void askForPrecedence(Lane lane) {
        if (!mustGiveWay(lane)) {
            precedence.put(lane.ref.subscription(), new Precedence(lane, System.nanoTime() + PRECEDENCE_NANOS));
        }
    }

    synchronized boolean mustGiveWay(Lane lane) {
        Precedence given = precedence.get(lane.ref.subscription());
        return given != null && !given.lane().equals(lane) && System.nanoTime() - given.until() < 0;
    }

    synchronized void endPrecedence(Lane lane) {
        precedence.computeIfPresent(
                lane.ref.subscription(), (id, given) -> given.lane().equals(lane) ? null : given);
    }

    synchronized void suspectSurvived() {
        suspectUntil = System.nanoTime();
    }
}
