package dev.waybill.internal.relay;

import dev.waybill.internal.background.ErrorText;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What this node believes about a relay's broker. Times are from {@link System#nanoTime}. */
public final class Outage {

    private static final Logger log = LoggerFactory.getLogger(Outage.class);
    private static final long FIRST_PAUSE_MILLIS = 100;
    /** It bounds how long sending takes to resume. */
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    private final String relay;
    /** The lanes that have met the outage. There is none if this is empty. */
    private final Set<Integer> lanes = new HashSet<>();

    private long since;
    private String problem = "";
    private boolean everConfirmed;
    private long lastConfirmedBegan;

    Outage(String relay) {
        this.relay = relay;
    }

    /** About as long again as an outage has lasted, with jitter. */
    static Duration pauseAfter(Duration lasted) {
        long full = Math.max(FIRST_PAUSE_MILLIS, Math.min(lasted.toMillis(), LONGEST_PAUSE_MILLIS));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(full / 2, full));
    }

    public synchronized Optional<String> problem() {
        return lanes.isEmpty() ? Optional.empty() : Optional.of(problem);
    }

    /** The lane has nothing left to send, perhaps thanks to another node, so it will not see the outage end. */
    public synchronized void caughtUp(int lane) {
        lanes.remove(lane);
    }

    synchronized void confirmed(long began) {
        if (!everConfirmed || began - lastConfirmedBegan > 0) {
            everConfirmed = true;
            lastConfirmedBegan = began;
        }
        // A call from before the outage says nothing about now.
        if (!lanes.isEmpty() && began - since > 0) {
            lanes.clear();
            log.info("Relay {}: its destination confirms again.", relay);
        }
    }

    synchronized void met(int lane, Throwable cause) {
        problem = "The relay " + relay + " gets no confirmation from its destination: " + ErrorText.brief(cause);
        if (lanes.isEmpty()) {
            since = System.nanoTime();
            log.warn("{} (Waybill keeps trying)", problem);
        }
        lanes.add(lane);
    }

    synchronized Duration lasted() {
        return lanes.isEmpty() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - since);
    }

    /** How long ago the last call that was confirmed began, unless there is none or an outage has followed it. */
    synchronized Optional<Duration> sinceConfirmed() {
        return everConfirmed && lanes.isEmpty()
                ? Optional.of(Duration.ofNanos(System.nanoTime() - lastConfirmedBegan))
                : Optional.empty();
    }
}
