package dev.waybill.internal.deliver.external;

import dev.waybill.internal.subscription.Limit;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One external listener's concurrency and rate on this node, which the dispatchers of all its databases share. They get
 * <em>grants</em> in the order in which they asked. A grant lapses soon, so that a database that hangs keeps nothing from
 * the others. A dispatcher is known by what wakes it.
 *
 * <p>Under a total limit, each call also needs a <em>credit</em>, which {@link TotalLimit} fetches for those that wait.
 */
public final class Allowance {

    private static final long LAPSE_NANOS = Duration.ofMillis(250).toNanos();

    /** A database that is slow, and does answer, gets twice as long each time. */
    private static final long LONGEST_LAPSE_NANOS = 16 * LAPSE_NANOS;

    private record Grant(int calls, long until) {}

    /**
     * How the node stands with the total limit.
     *
     * @param held the calls that run, and the credit that is granted
     * @param returned the credit that nobody had a use for
     * @param wanted how much more those in line could use
     * @param granted whether a grant may yet lapse
     */
    record Need(int held, int returned, int wanted, boolean granted) {}

    private final long origin = System.nanoTime();
    private final int concurrency;
    private final RateLimit rate;
    private final Map<Runnable, Grant> grants = new HashMap<>();
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private final Map<Runnable, Long> lapses = new HashMap<>();
    private int dispatchers;
    private int running;
    private int credit;

    /** Null without a total limit. */
    private @Nullable Runnable needChanged;

    public Allowance(Limit limit) {
        concurrency = limit.concurrency();
        rate = new RateLimit(limit.spacing(), 0);
    }

    /** From now on calls need credit. */
    synchronized void drawOn(Runnable wakeTotal) {
        needChanged = wakeTotal;
    }

    /** It gives up the credit that is not granted, so that other nodes can have it. */
    synchronized Need need() {
        if (dispatchers > 1) {
            lapse();
        }
        grant(null);
        int returned = Math.max(0, credit - granted());
        credit -= returned;
        return new Need(
                running + credit, returned, waiting.isEmpty() ? 0 : Math.max(0, room() - granted()), credit > 0);
    }

    synchronized void credit(int calls) {
        credit += calls;
        shareOut(null);
    }

    /** With 1 when a dispatcher starts, and -1 when it has stopped. */
    synchronized void countDispatchers(int more) {
        dispatchers += more;
    }

    /** How many calls the dispatcher may lease now. If none, it keeps its place in line. */
    synchronized int ask(Runnable dispatcher) {
        lapse();
        if (waiting.isEmpty() || !grants.containsKey(dispatcher)) {
            grants.remove(dispatcher);
            waiting.add(dispatcher);
        }
        shareOut(dispatcher);
        Grant grant = grants.get(dispatcher);
        return grant == null ? 0 : grant.calls();
    }

    /** How long to wait after getting none, unless it is woken. */
    synchronized long nanosToWait() {
        return rate.allowed(now()) == 0 ? Math.max(0, rate.nextAt() - now()) : LAPSE_NANOS;
    }

    /** Whether so many calls may still begin, now that they are leased. That then holds until {@link #giveBack}. */
    synchronized boolean confirm(Runnable dispatcher, int calls) {
        grants.remove(dispatcher);
        boolean fits = calls <= Math.max(0, free());
        if (fits) {
            grants.put(dispatcher, new Grant(calls, Long.MAX_VALUE));
        }
        return fits;
    }

    synchronized void began() {
        running++;
        credit = Math.max(0, credit - 1);
        rate.used(now());
    }

    synchronized void ended() {
        running--;
        shareOut(null);
    }

    /** The dispatcher has no use for its grant, or for its place in line. */
    synchronized void giveBack(Runnable dispatcher) {
        grants.remove(dispatcher);
        waiting.remove(dispatcher);
        shareOut(dispatcher);
    }

    /** Like {@link #giveBack}, when its database has failed or it has stopped. */
    synchronized void forget(Runnable dispatcher) {
        lapses.remove(dispatcher);
        giveBack(dispatcher);
    }

    private void lapse() {
        long now = now();
        grants.forEach((slow, grant) -> {
            if (grant.until() < now) {
                lapses.put(slow, Math.min(LONGEST_LAPSE_NANOS, 2 * lapses.getOrDefault(slow, LAPSE_NANOS)));
            }
        });
        grants.values().removeIf(grant -> grant.until() < now);
    }

    private void shareOut(@Nullable Runnable awake) {
        grant(awake);
        // While a round is under way and nobody waits, its end is soon enough.
        if (needChanged != null && (!waiting.isEmpty() || grants.isEmpty())) {
            needChanged.run();
        }
    }

    /** Among several, none gets more than half of what is free, so that their rounds overlap. */
    private void grant(@Nullable Runnable awake) {
        Iterator<Runnable> line = waiting.iterator();
        for (int free = free(); free > 0 && line.hasNext(); free = free()) {
            Runnable next = line.next();
            int calls = dispatchers > 1 ? Math.max(1, free / (waiting.size() + 1)) : free;
            line.remove();
            grants.put(next, new Grant(calls, now() + lapses.getOrDefault(next, LAPSE_NANOS)));
            if (!next.equals(awake)) {
                next.run();
            }
        }
    }

    private int free() {
        return (needChanged == null ? room() : Math.min(room(), credit)) - granted();
    }

    private int room() {
        return Math.min(concurrency - running, rate.allowed(now()));
    }

    private int granted() {
        return grants.values().stream().mapToInt(Grant::calls).sum();
    }

    private long now() {
        return System.nanoTime() - origin;
    }
}
