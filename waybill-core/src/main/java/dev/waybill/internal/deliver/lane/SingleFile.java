package dev.waybill.internal.deliver.lane;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Has a node's lanes run a listener's groups one after another, for a while after they met in the database. Groups that
 * touch the same rows would deadlock until they had shrunk to single events. It only saves time, so nobody waits long.
 */
final class SingleFile {

    private static final long EPISODE_NANOS = Duration.ofSeconds(5).toNanos();
    private static final long PATIENCE_MILLIS = 250;

    /** A lane's place in the file. */
    interface Place extends AutoCloseable {
        @Override
        void close();
    }

    private record Episode(Semaphore way, long until) {}

    private final Map<Integer, Episode> episodes = new ConcurrentHashMap<>();

    void begin(int subscription) {
        episodes.putIfAbsent(subscription, new Episode(new Semaphore(1, true), System.nanoTime() + EPISODE_NANOS));
    }

    boolean isOn(int subscription) {
        return episodes.containsKey(subscription);
    }

    Place await(int subscription) throws Turn.Abandoned {
        Episode episode = episodes.get(subscription);
        if (episode == null) {
            return () -> {};
        }
        try {
            if (System.nanoTime() - episode.until() < 0
                    && episode.way().tryAcquire(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
                return episode.way()::release;
            }
        } catch (InterruptedException e) {
            // Only a node that has run out of time to stop interrupts a turn outside its listener.
            throw new Turn.Abandoned();
        }
        episodes.remove(subscription, episode);
        return () -> {};
    }
}
