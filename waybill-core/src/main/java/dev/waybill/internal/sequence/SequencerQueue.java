package dev.waybill.internal.sequence;

import dev.waybill.internal.publish.CommitSignals;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** What the sequencer loop is to do, and when. Any thread adds to it, and requests for the same task merge into the earliest. */
public final class SequencerQueue implements CommitSignals {

    /** Of several that are due together, the first in this order runs first. */
    public enum Task {
        /** Move committed events to the log. */
        SEQUENCE,
        /** Look for all work: the recovery poll. */
        POLL,
        /** Publish the scheduled events that are due. */
        PUBLISH_DUE,
        /** Ask the other nodes to poll. */
        WAKE_OTHERS
    }

    private static final long NEVER = Long.MAX_VALUE;
    private static final long FIRST_LOOK_NANOS = Duration.ofNanos(250_000).toNanos();
    private static final long SLOWEST_LOOK_NANOS = Duration.ofMillis(100).toNanos();
    private static final Duration WAKE_DELAY = Duration.ofMillis(100);

    private final ReentrantLock lock = new ReentrantLock();
    private final long origin = System.nanoTime();
    private final Map<Task, Long> dueAt = new EnumMap<>(Task.class);
    private final Map<Task, Long> restUntil = new EnumMap<>(Task.class);
    /** When each open transaction last published. */
    private final Map<Long, Long> watched = new HashMap<>();

    private final boolean othersCanHear;
    private int commits;
    private Runnable changed = () -> {};

    public SequencerQueue(boolean othersCanHear) {
        this.othersCanHear = othersCanHear;
    }

    @Override
    public void committed() {
        locked(() -> {
            commits++;
            bringForward(Task.SEQUENCE, now());
        });
    }

    @Override
    public void watch(long ticket) {
        locked(() -> {
            watched.put(ticket, now());
            bringForward(Task.SEQUENCE, now() + FIRST_LOOK_NANOS);
        });
    }

    /** Pending events have changed. Other nodes should know, in case they can handle one or this node dies. */
    public void tellOthers() {
        add(Task.WAKE_OTHERS, WAKE_DELAY);
    }

    /** There may be work that sequencing would not find, on any node. */
    public void pollEverywhere() {
        add(Task.POLL, Duration.ZERO);
        add(Task.WAKE_OTHERS, Duration.ZERO);
    }

    void add(Task task, Duration delay) {
        locked(() -> bringForward(task, now() + delay.toNanos()));
    }

    /** Keeps a task from running for a while, however urgently it is asked for. */
    void rest(Task task, Duration time) {
        locked(() -> restUntil.put(task, now() + time.toNanos()));
    }

    /** It is called whenever a task has been brought forward. */
    void onChange(Runnable wake) {
        locked(() -> changed = wake);
    }

    /** Null if none is due. */
    @Nullable
    Task takeDue() {
        lock.lock();
        try {
            Task first = first();
            if (startOf(first) > now()) {
                return null;
            }
            dueAt.remove(first);
            return first;
        } finally {
            lock.unlock();
        }
    }

    long nanosUntilDue() {
        lock.lock();
        try {
            return Math.max(0, startOf(first()) - now());
        } finally {
            lock.unlock();
        }
    }

    /** What has been published since the last call, or is still being watched. */
    Published takePublished() {
        lock.lock();
        try {
            Published published = new Published(commits, List.copyOf(watched.keySet()));
            commits = 0;
            return published;
        } finally {
            lock.unlock();
        }
    }

    /** Forgets the transactions that have ended. The longer the others stay open, the less often it looks at them. */
    void looked(Published published, Set<Long> stillOpen) {
        locked(() -> {
            published.tickets().stream().filter(t -> !stillOpen.contains(t)).forEach(watched::remove);
            long now = now();
            watched.values().stream().max(Long::compare).ifPresent(youngest -> {
                long wait = Math.min(Math.max((now - youngest) / 2, FIRST_LOOK_NANOS), SLOWEST_LOOK_NANOS);
                bringForward(Task.SEQUENCE, now + wait);
            });
        });
    }

    /** How many transactions may still be open. */
    int watching() {
        lock.lock();
        try {
            return watched.size();
        } finally {
            lock.unlock();
        }
    }

    /** Whether anything but the next poll is still to do. */
    boolean hasLeftovers() {
        lock.lock();
        try {
            return dueAt.containsKey(Task.SEQUENCE) || dueAt.containsKey(Task.WAKE_OTHERS);
        } finally {
            lock.unlock();
        }
    }

    private Task first() {
        Task first = Task.SEQUENCE;
        for (Task task : Task.values()) {
            first = startOf(task) < startOf(first) ? task : first;
        }
        return first;
    }

    private long startOf(Task task) {
        return Math.max(dueAt.getOrDefault(task, NEVER), restUntil.getOrDefault(task, 0L));
    }

    private void bringForward(Task task, long time) {
        if (time < dueAt.getOrDefault(task, NEVER) && (othersCanHear || task != Task.WAKE_OTHERS)) {
            dueAt.put(task, time);
            changed.run();
        }
    }

    private long now() {
        return System.nanoTime() - origin;
    }

    private void locked(Runnable change) {
        lock.lock();
        try {
            change.run();
        } finally {
            lock.unlock();
        }
    }

    /** Transactions that are known to have committed, and the tickets of those that may be open. */
    record Published(int commits, List<Long> tickets) {}
}
