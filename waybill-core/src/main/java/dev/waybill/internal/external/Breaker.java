package dev.waybill.internal.external;

import dev.waybill.internal.background.Backoff;
import java.time.Duration;

/** What this node believes about a listener's service. While it is down, calls go one at a time, with pauses. */
final class Breaker {

    static final Duration FIRST_PAUSE = Duration.ofMillis(200);
    static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

    private final Backoff backoff = new Backoff(FIRST_PAUSE, LONGEST_PAUSE);
    private boolean down;
    private long downSince;
    private long pausedAt;
    private long pausedUntil;
    private long askedToWaitUntil;
    private long lastEvent;
    private long lastSuccessBegan = Long.MIN_VALUE;

    void succeeded(long began) {
        lastSuccessBegan = Math.max(lastSuccessBegan, began);
        // A call from before the outage says nothing about now.
        if (down && began >= downSince) {
            close();
        }
    }

    void reportedDown(long event, long began, long now) {
        if (!down) {
            down = true;
            downSince = now;
        } else if (began < pausedAt || event == lastEvent) {
            // It was already under way, or is one event that may be at fault itself. Neither is news.
            return;
        }
        lastEvent = event;
        pausedAt = now;
        pausedUntil = now + backoff.next().toNanos();
    }

    /** It holds whatever else is learnt meanwhile. */
    void askedToWait(long until) {
        askedToWaitUntil = Math.max(askedToWaitUntil, until);
    }

    long askedToWaitUntil() {
        return askedToWaitUntil;
    }

    void close() {
        down = false;
        pausedUntil = 0;
        backoff.reset();
    }

    boolean succeededSince(long time) {
        return lastSuccessBegan > time;
    }

    boolean isDown() {
        return down;
    }

    Duration downFor(long now) {
        return down ? Duration.ofNanos(now - downSince) : Duration.ZERO;
    }

    /** Past the longest outage that is forgiven, events spend their attempts at the usual pace. */
    void stopPausing() {
        pausedUntil = 0;
    }

    long pausedUntil() {
        return pausedUntil;
    }
}
