package dev.waybill.internal.deliver.lane;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What one listener's lanes on one node do after they have met in the database. It only saves time and attempts, so
 * nobody waits long.
 *
 * <p>Groups that touch the same rows would deadlock until they had shrunk to single events, so for a while they run one
 * after another. And on a hot row the lane that has just won would win again, so one that keeps losing gets precedence.
 */
final class ConflictLock {

    private static final long EPISODE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final long PATIENCE_MILLIS = 250;

    /** Lets the next lane go. */
    interface Held extends AutoCloseable {
        @Override
        void close();
    }

    private record Episode(Semaphore turns, long until) {}

    private record Precedence(int lane, long until) {}

    private volatile @Nullable Episode episode;
    private @Nullable Precedence precedence;

    synchronized void askForPrecedence(int lane) {
        if (!mustGiveWay(lane)) {
            precedence = new Precedence(lane, System.nanoTime() + EPISODE_NANOS);
        }
    }

    synchronized boolean mustGiveWay(int lane) {
        return precedence != null && precedence.lane() != lane && System.nanoTime() - precedence.until() < 0;
    }

    synchronized void endPrecedence(int lane) {
        if (precedence != null && precedence.lane() == lane) {
            precedence = null;
        }
    }

    synchronized void switchOn() {
        if (episode == null) {
            episode = new Episode(new Semaphore(1, true), System.nanoTime() + EPISODE_NANOS);
        }
    }

    boolean isOn() {
        return episode != null;
    }

    Held acquire() throws RunHandle.Abandoned {
        Episode current = episode;
        if (current == null) {
            return () -> {};
        }
        try {
            if (System.nanoTime() - current.until() < 0
                    && current.turns().tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                return current.turns()::release;
            }
        } catch (InterruptedException e) {
            // Only a node that has run out of time to stop interrupts a run outside its listener.
            throw new RunHandle.Abandoned();
        }
        switchOff(current);
        return () -> {};
    }

    private synchronized void switchOff(Episode over) {
        if (over.equals(episode)) {
            episode = null;
        }
    }
}
