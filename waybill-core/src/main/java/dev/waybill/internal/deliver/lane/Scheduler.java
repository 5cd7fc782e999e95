package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.deliver.lane.Served.Slot;
import dev.waybill.internal.deliver.lane.Served.Status;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Decides which lane gets a worker. The subscription with the fewest running goes first, and none takes a further
 * worker that an idle subscription might need, so that a slow listener delays no other.
 */
final class Scheduler implements Sequencer.Lanes {

    /** A listener that ignores interrupts costs a thread per timeout. At this many, it is not given more. */
    private static final int MAX_STUCK = 64;

    private final Map<Integer, Served> subscriptions = new HashMap<>();
    private final Set<Integer> ids;
    private final int workers;

    /** A silent broker holds every relay that sends to it, and must leave a worker to the listeners. */
    private final int relayWorkers;

    private final ScheduledExecutorService timers;
    private final BiConsumer<Turn, Slot> launch;
    /** Subscriptions with a lane that is ready, longest waiting first. */
    private final Set<Served> waiting = new LinkedHashSet<>();

    private final Map<Turn, Slot> turns = new HashMap<>();
    private int busySubscriptions;
    private boolean stopping;

    Scheduler(
            Map<Integer, Subscription> registered,
            int workers,
            ScheduledExecutorService timers,
            BiConsumer<Turn, Slot> launch) {
        registered.forEach((id, subscription) -> subscriptions.put(id, new Served(id, subscription)));
        this.ids = Set.copyOf(registered.keySet());
        this.workers = workers;
        boolean hasListeners = registered.values().stream().anyMatch(TransactionalSubscription.class::isInstance);
        this.relayWorkers = hasListeners ? Math.max(1, workers - 1) : workers;
        this.timers = timers;
        this.launch = launch;
    }

    @Override
    public Set<Integer> subscriptions() {
        return ids;
    }

    @Override
    public synchronized void arrived(Map<String, Long> masks) {
        for (Served served : subscriptions.values()) {
            long buckets = 0;
            for (Map.Entry<String, Long> type : masks.entrySet()) {
                buckets |= served.subscription.routes().find(type.getKey()) == null ? 0 : type.getValue();
            }
            for (Slot slot : served.slots.values()) {
                if ((slot.bucketMask & buckets) != 0) {
                    wake(slot);
                }
            }
        }
        dispatch();
    }

    @Override
    public synchronized void polled(List<LogStore.LaneState> lanes) {
        for (LogStore.LaneState state : lanes) {
            Served served = subscriptions.get(state.subscription());
            if (served == null) {
                continue;
            }
            Slot slot = served.slot(state.buckets().first());
            slot.bucketMask = state.buckets().mask();
            slot.lane.mustRead = true;
            Duration dueIn = state.dueIn();
            if (state.behind()) {
                wake(slot);
            } else if (dueIn == null) {
                served.outages.caughtUp(state.buckets().first());
            } else if (slot.status != Status.RESTING) {
                wakeIn(slot, dueIn);
            }
        }
        dispatch();
    }

    /** A turn has ended or was abandoned. */
    synchronized void finished(Turn turn, Next next, boolean abandoned) {
        Slot slot = turns.remove(turn);
        if (slot == null) {
            return;
        }
        Served served = slot.served;
        served.running--;
        served.stuck += abandoned ? 1 : 0;
        busySubscriptions -= served.running == 0 ? 1 : 0;
        slot.status = next.resting() ? Status.RESTING : Status.IDLE;
        Duration delay = next.delay();
        if (slot.wokenAgain && !next.resting()) {
            wake(slot);
        } else if (delay != null) {
            wakeIn(slot, delay);
        }
        if (slot.lane.releasedRetries) {
            slot.lane.releasedRetries = false;
            for (Slot each : served.slots.values()) {
                each.lane.mustRead = true;
                wake(each);
            }
        }
        dispatch();
        notifyAll();
    }

    /** The thread of an abandoned turn has come back. */
    synchronized void unstuck(Slot slot) {
        slot.served.stuck--;
        dispatch();
    }

    synchronized List<Turn> turns() {
        return List.copyOf(turns.keySet());
    }

    synchronized List<Lane> lanes() {
        return slots().stream().map(slot -> slot.lane).toList();
    }

    /** Starts no more turns, and waits for the running ones to end. An interrupt ends the wait, and is kept. */
    synchronized void drain(Duration timeout) {
        stopping = true;
        turns.keySet().forEach(Turn::stop);
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            for (long left = timeout.toNanos(); left > 0 && !turns.isEmpty(); left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized List<String> problems() {
        Set<String> problems = new LinkedHashSet<>();
        slots().forEach(slot -> slot.trouble.problem().ifPresent(problems::add));
        for (Served served : subscriptions.values()) {
            served.outages.problem().ifPresent(problems::add);
            if (served.stuck >= MAX_STUCK) {
                problems.add(served.stuck + " calls to the listener " + served.subscription.name()
                        + " have timed out and not returned. This node runs it again when they do.");
            }
        }
        return List.copyOf(problems);
    }

    private List<Slot> slots() {
        List<Slot> slots = new ArrayList<>();
        subscriptions.values().forEach(served -> slots.addAll(served.slots.values()));
        return slots;
    }

    private void wake(Slot slot) {
        if (slot.status == Status.RUNNING) {
            slot.wokenAgain = true;
        } else if (slot.status == Status.IDLE) {
            slot.status = Status.READY;
            slot.served.ready.add(slot);
            waiting.add(slot.served);
        }
    }

    /** A lane has one timer, the earliest asked for. The turn that it starts finds out about the later ones. */
    private void wakeIn(Slot slot, Duration delay) {
        long at = System.nanoTime() + delay.toNanos();
        if (delay.isZero() && slot.status != Status.RESTING) {
            wake(slot);
        } else if (!stopping && (slot.timer == null || at - slot.timerAt < 0)) {
            if (slot.timer != null) {
                slot.timer.cancel(false);
            }
            slot.timerAt = at;
            slot.timer = timers.schedule(() -> timerFired(slot, at), delay.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private synchronized void timerFired(Slot slot, long at) {
        if (slot.timerAt == at) {
            slot.timer = null;
            slot.status = slot.status == Status.RESTING ? Status.IDLE : slot.status;
            wake(slot);
            dispatch();
        }
    }

    private void dispatch() {
        for (Served served = choose(); served != null; served = choose()) {
            Slot slot = served.ready.remove();
            waiting.remove(served);
            if (!served.ready.isEmpty()) {
                waiting.add(served);
            }
            busySubscriptions += served.running == 0 ? 1 : 0;
            served.running++;
            slot.status = Status.RUNNING;
            slot.wokenAgain = false;
            Turn turn = new Turn(slot.lane);
            turns.put(turn, slot);
            launch.accept(turn, slot);
        }
    }

    private @Nullable Served choose() {
        int free = workers - turns.size();
        if (stopping || free == 0) {
            return null;
        }
        long relaying =
                turns.values().stream().filter(slot -> slot.served.isRelay()).count();
        Served best = null;
        for (Served served : waiting) {
            boolean allowed = served.stuck < MAX_STUCK && (!served.isRelay() || relaying < relayWorkers);
            if (allowed && (best == null || served.running < best.running)) {
                best = served;
            }
        }
        int reserved = Math.min(subscriptions.size() - busySubscriptions, workers / 2);
        return best != null && (best.running == 0 || free > reserved) ? best : null;
    }
}
