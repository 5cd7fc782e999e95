package dev.waybill.internal.deliver.policy;

import dev.waybill.Retry;
import dev.waybill.internal.background.Backoff;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells an outage from a bad event, for one subscription on one node.
 *
 * <p>An outage is <em>reported</em> when a listener or a broker says that it is down. It ends with the next success.
 *
 * <p>It is <em>inferred</em> from ordinary failures, when many keys have begun to fail or nothing has got through for
 * a while. Each success forgets half of those keys, so a few bad ones among sound ones never add up, and a lone
 * success does not end it. Only many keys slow the subscription down. Events that fail meanwhile are <em>marked</em> in
 * the database, where the status finds them, and are <em>released</em> from their backoff when it ends.
 *
 * <p>One tenant's keys alone are never many, since other tenants' sound events would wait behind its probes.
 *
 * <p>Times are nanoseconds on its clock, which starts at zero.
 */
public final class OutageTracker {

    public static final Duration FIRST_PROBE_PAUSE = Duration.ofMillis(200);
    public static final Duration LONGEST_PROBE_PAUSE = Duration.ofSeconds(10);

    private static final Logger log = LoggerFactory.getLogger(OutageTracker.class);
    private static final int MANY_KEYS = 20;
    private static final int FEW_KEYS = 5;
    private static final int MOST_KEYS_OF_A_TENANT = MANY_KEYS - FEW_KEYS;
    /** The default schedule's sixth attempt comes after this, and within 31 s. */
    private static final long SILENCE = Duration.ofSeconds(15).toNanos();

    /** From 1 ms up to 2 s. It grows slowly, so that a burst of bad events is mostly over before it matters. */
    private static final int FAILURES_PER_DOUBLING = 10;

    private static final int MAX_DOUBLINGS = 11;
    private static final long SUMMARY_INTERVAL = Duration.ofMinutes(1).toNanos();
    private static final long NEVER = Long.MAX_VALUE;

    /**
     * An attempt that failed in the ordinary way.
     *
     * @param event the event's position
     * @param tenant empty if it has none, or if that tenant has the database to itself
     * @param attempt which one it was
     */
    public record Failure(
            int lane, long event, String tenant, @Nullable String key, int attempt, Duration took, String error) {}

    /** An event without a key stands for itself. */
    private record Key(String tenant, Object name) {}

    private final String subscription;
    private final Retry retry;
    private final boolean infers;
    private final LongSupplier clock;

    /** The lanes that have met failures. What is believed is forgotten once all of them have caught up. */
    private final Set<Integer> lanes = new HashSet<>();

    private long lastSuccess = Long.MIN_VALUE;
    private long lastSuccessBegan = Long.MIN_VALUE;

    private final Backoff probes = new Backoff(FIRST_PROBE_PAUSE, LONGEST_PROBE_PAUSE);
    private @Nullable String reported;
    private long reportedSince;
    private long lastReportAt;
    private long lastReportedEvent;
    private long nextProbeAt;

    /** Oldest first. */
    private final Deque<Key> failingKeys = new ArrayDeque<>();

    private @Nullable String inferred;
    private long failingSince = NEVER;
    private long lastFailure;
    private int failuresOfManyKeys;
    private long summaryAt;
    private long unlogged;
    private boolean mayHaveMarks;
    private boolean owesRelease;

    /** Under the test kit it infers nothing, so that an event's fate depends on no other event's. */
    public OutageTracker(String subscription, Retry retry, boolean infers, LongSupplier clock) {
        this.subscription = subscription;
        this.retry = retry;
        this.infers = infers;
        this.clock = clock;
    }

    public static LongSupplier realTime() {
        long origin = System.nanoTime();
        return () -> System.nanoTime() - origin;
    }

    public long now() {
        return clock.getAsLong();
    }

    public synchronized void succeeded(long began) {
        boolean wasDown = reported != null || inferred != null;
        lastSuccess = now();
        lastSuccessBegan = Math.max(lastSuccessBegan, began);
        failingSince = NEVER;
        failuresOfManyKeys /= 2;
        for (int keep = failingKeys.size() / 2; failingKeys.size() > keep; ) {
            failingKeys.removeFirst();
        }
        // A call from before the report says nothing about now.
        if (reported != null && began >= reportedSince) {
            endReported();
        }
        if (failingKeys.size() < FEW_KEYS) {
            inferred = null;
            owesRelease |= mayHaveMarks;
            mayHaveMarks = false;
        }
        if (wasDown && reported == null && inferred == null) {
            log.info("Subscription {}: its events get through again.", subscription);
        }
    }

    /** Returns whether the failure is part of an outage. It is then to be marked, and a summary logs it. */
    public synchronized boolean failed(Failure failure) {
        if (!infers) {
            return false;
        }
        long now = now();
        lastFailure = now;
        lanes.add(failure.lane());
        weigh(failure, now - failure.took().toNanos());
        if (failingKeys.size() == MANY_KEYS) {
            failuresOfManyKeys = Math.min(failuresOfManyKeys + 1, MAX_DOUBLINGS * FAILURES_PER_DOUBLING);
        }
        boolean silent = failingSince <= now - SILENCE && (failure.attempt() > 1 || failingKeys.size() > 1);
        if (inferred == null && failingKeys.size() < MANY_KEYS && !silent) {
            return false;
        }
        summarise(failure.error().lines().findFirst().orElse(""), now);
        return true;
    }

    /** Returns whether the outage begins with this report. The problem is a sentence for the node's health. */
    public synchronized boolean reportedDown(int lane, long event, long began, String problem) {
        boolean begins = reported == null;
        reported = problem;
        lanes.add(lane);
        if (begins) {
            reportedSince = now();
        }
        // A call that was already under way is no news, and nor is one event that may be at fault itself.
        if (begins || (began >= lastReportAt && event != lastReportedEvent)) {
            lastReportedEvent = event;
            lastReportAt = now();
            nextProbeAt = lastReportAt + probes.next().toNanos();
        }
        return begins;
    }

    /** The lane has nothing left to try, perhaps thanks to another node, so it will not see an outage end. */
    public synchronized void caughtUp(int lane) {
        if (lanes.remove(lane) && lanes.isEmpty()) {
            endReported();
            inferred = null;
            failingKeys.clear();
            failingSince = NEVER;
            failuresOfManyKeys = 0;
        }
    }

    /** How long to wait after an ordinary failure before trying any other event. Zero unless many keys fail. */
    public synchronized Duration pause() {
        return failingKeys.size() < MANY_KEYS
                ? Duration.ZERO
                : Duration.ofNanos((long) (1e6 * Math.pow(2, (double) failuresOfManyKeys / FAILURES_PER_DOUBLING)));
    }

    /** For calls that run side by side: when the next single probe may begin. Zero if they need not go singly. */
    public synchronized long nextProbeAt() {
        Duration pause = pause();
        return Math.max(nextProbeAt, pause.isZero() ? 0 : lastFailure + pause.toNanos());
    }

    /** Past the longest outage that is forgiven, events spend their attempts at the usual pace. */
    public synchronized void stopProbing() {
        nextProbeAt = 0;
    }

    public synchronized boolean isReportedDown() {
        return reported != null;
    }

    public synchronized Duration reportedFor() {
        return reported == null ? Duration.ZERO : Duration.ofNanos(now() - reportedSince);
    }

    /** When the last call that succeeded began, or {@link Long#MIN_VALUE}. */
    public synchronized long lastSuccessBegan() {
        return lastSuccessBegan;
    }

    /** For the node's own health. A few bad events on a quiet subscription show in the status, and leave that alone. */
    public synchronized Optional<String> problem() {
        return Optional.ofNullable(reported != null || failingKeys.size() < FEW_KEYS ? reported : inferred);
    }

    /** This node has written a mark. The outage may have ended, and its events been released, just before that. */
    public synchronized void marked() {
        mayHaveMarks = true;
        owesRelease |= inferred == null;
    }

    /** There may be marks from another node, or from before a restart. The next success outside an outage ends them. */
    public synchronized void expectMarks() {
        mayHaveMarks |= infers;
    }

    public synchronized boolean owesRelease() {
        return owesRelease && inferred == null;
    }

    public synchronized void released() {
        owesRelease = false;
    }

    /** An event that has been failing while others got through says nothing about an outage. */
    private void weigh(Failure failure, long began) {
        // Each delay is at least half of its length.
        double firstFailed = began - delaysBefore(failure.attempt()) / 2;
        if (failure.attempt() > 1 && lastSuccess > firstFailed) {
            return;
        }
        failingSince = Math.min(failingSince, Math.max(lastSuccess, (long) firstFailed));
        Key key = new Key(failure.tenant(), failure.key() == null ? Long.valueOf(failure.event()) : failure.key());
        if (!failingKeys.contains(key) && failingKeys.size() < MANY_KEYS && hasRoomFor(key.tenant())) {
            failingKeys.addLast(key);
        }
    }

    private boolean hasRoomFor(String tenant) {
        return tenant.isEmpty()
                || failingKeys.stream()
                                .filter(key -> key.tenant().equals(tenant))
                                .count()
                        < MOST_KEYS_OF_A_TENANT;
    }

    /** How long the event has been failing, by its schedule. Its earlier attempts may have been other nodes'. */
    private double delaysBefore(int attempt) {
        double longest = (double) retry.maxDelay().toNanos();
        double sum = 0;
        int left = attempt - 1;
        for (double delay = (double) retry.firstDelay().toNanos(); left > 0 && delay < longest; delay *= 2, left--) {
            sum += delay;
        }
        return sum + left * longest;
    }

    private void summarise(String error, long now) {
        boolean begins = inferred == null;
        inferred = "Nearly everything fails in the subscription " + subscription + ". The last error: " + error;
        mayHaveMarks = true;
        unlogged++;
        if (begins) {
            log.warn("{} (Waybill keeps trying, and logs a summary each minute)", inferred);
        } else if (now - summaryAt >= SUMMARY_INTERVAL) {
            log.warn(
                    "Subscription {}: {} more attempts have failed in {} s. The last error: {}",
                    subscription,
                    unlogged,
                    Duration.ofNanos(now - summaryAt).toSeconds(),
                    error);
        } else {
            return;
        }
        summaryAt = now;
        unlogged = 0;
    }

    private void endReported() {
        reported = null;
        nextProbeAt = 0;
        probes.reset();
    }
}
