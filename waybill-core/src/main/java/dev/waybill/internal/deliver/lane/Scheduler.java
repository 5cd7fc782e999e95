package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.LogStore.LaneState;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides which lane gets a worker. The subscription with the fewest running goes first, and none takes a further
 * worker that an idle subscription might need, so that a slow listener delays no other. A subscription's lanes take turns,
 * with half of its workers for the shared ones and half for the tenants' own, as long as both have work.
 */
final class Scheduler implements Sequencer.Lanes {

    /** A listener that ignores interrupts costs a thread per timeout. At this many, it is not given more. */
    private static final int MAX_STUCK = 64;

    /** How long a node that found no free slot starts a lane only in place of another. */
    private static final Duration SLOTS_FULL = Duration.ofMillis(50);

    /** A poll finds nearly every lane behind, and there may be many that were split off. So those run for it less often. */
    private static final long SPLIT_OFF_POLL_NANOS = Duration.ofSeconds(1).toNanos();

    private enum Status {
        IDLE,
        READY,
        RUNNING,
        /** Backing off: only its timer makes it ready. */
        RESTING
    }

    private static final class SubscriptionState {
        final Lane.Common common;
        final Map<Integer, Place> lanes = new HashMap<>();
        final NavigableSet<Place> ready = new TreeSet<>(Comparator.comparingLong(place -> place.ticket));
        int running;
        int runningForTenants;
        boolean sharedRanLast;
        int mostRunning = Integer.MAX_VALUE;
        /** Threads of abandoned runs that have not come back. */
        int stuck;

        SubscriptionState(Lane.Common common) {
            this.common = common;
        }
    }

    /** A lane's place in the schedule. */
    private static final class Place {
        final SubscriptionState owner;
        final Lane lane;
        long bucketMask;
        /** Its place in line while it is ready. */
        long ticket;
        /** Whether it is one slow bucket, or a tenant's own. */
        boolean slow;

        Status status = Status.IDLE;
        /** Whether work arrived during its run, perhaps after the run's read. */
        boolean wokenAgain;

        @Nullable
        Future<?> timer;

        long timerAt;
        /** Two lanes with a backlog stay too far apart to merge for long, and each try scans what lies between them. */
        final Backoff mergeAgain = new Backoff(Duration.ofSeconds(1), Duration.ofSeconds(30));

        long mergeAt = System.nanoTime();
        long ranAt = System.nanoTime() - SPLIT_OFF_POLL_NANOS;

        Place(SubscriptionState owner, int number) {
            this.owner = owner;
            this.lane = new Lane(owner.common, number);
        }

        boolean isShared() {
            return lane.ref.isShared();
        }
    }

    private final Map<Integer, SubscriptionState> subscriptions = new HashMap<>();
    private final int workers;
    /** A silent broker holds every relay that sends to it, and must leave a worker to the listeners. */
    private final int relayWorkers;

    private final ScheduledExecutorService timers;
    private final Consumer<RunHandle> launch;
    /** Subscriptions with a lane that is ready, longest waiting first. */
    private final Set<SubscriptionState> waiting = new LinkedHashSet<>();

    private final Map<RunHandle, Place> runs = new HashMap<>();
    private int busySubscriptions;
    private long tickets;
    private boolean stopping;

    Scheduler(List<Lane.Common> served, int workers, ScheduledExecutorService timers, Consumer<RunHandle> launch) {
        served.forEach(common -> subscriptions.put(common.id(), new SubscriptionState(common)));
        this.workers = workers;
        this.relayWorkers =
                served.stream().anyMatch(common -> common.link() == null) ? Math.max(1, workers - 1) : workers;
        this.timers = timers;
        this.launch = launch;
    }

    @Override
    public Set<Integer> subscriptions() {
        return subscriptions.keySet();
    }

    @Override
    public synchronized void arrived(Map<String, Long> masks) {
        for (SubscriptionState state : subscriptions.values()) {
            long buckets = 0;
            for (Map.Entry<String, Long> type : masks.entrySet()) {
                buckets |= state.common.subscription().routes().find(type.getKey()) == null ? 0 : type.getValue();
            }
            for (Place place : state.lanes.values()) {
                if ((place.bucketMask & buckets) != 0) {
                    wake(place);
                }
            }
        }
        dispatch();
    }

    @Override
    public synchronized void polled(List<LaneState> lanes) {
        lanes.stream()
                .sorted(Comparator.comparingInt(LaneState::number))
                .collect(Collectors.groupingBy(LaneState::subscription))
                .forEach((id, own) -> {
                    SubscriptionState state = subscriptions.get(id);
                    if (state != null) {
                        polled(state, own);
                    }
                });
        dispatch();
    }

    /** A run has ended or was abandoned. */
    synchronized void finished(RunHandle run, Next next, boolean abandoned) {
        Place place = runs.remove(run);
        if (place == null) {
            return;
        }
        SubscriptionState state = place.owner;
        place.ranAt = System.nanoTime();
        state.running--;
        state.runningForTenants -= place.isShared() ? 0 : 1;
        state.stuck += abandoned ? 1 : 0;
        busySubscriptions -= state.running == 0 ? 1 : 0;
        place.status = next.resting() ? Status.RESTING : Status.IDLE;
        if (next.kind() == Next.Kind.NO_SLOT) {
            awaitSlot(place);
        } else if (place.wokenAgain && !next.resting()) {
            wake(place);
        } else if (next.delay() != null) {
            wakeIn(place, next.delay());
        }
        dispatch();
        notifyAll();
    }

    /** The thread of an abandoned run has come back. */
    synchronized void unstuck(RunHandle run) {
        Objects.requireNonNull(subscriptions.get(run.lane.common.id())).stuck--;
        dispatch();
    }

    synchronized List<RunHandle> runs() {
        return List.copyOf(runs.keySet());
    }

    synchronized List<Lane> lanes() {
        return subscriptions.values().stream()
                .flatMap(state -> state.lanes.values().stream())
                .map(place -> place.lane)
                .toList();
    }

    /** Starts no more runs. Its timers may be shared, and go on for others. */
    synchronized void beginDrain() {
        stopping = true;
        runs.keySet().forEach(RunHandle::stop);
        subscriptions
                .values()
                .forEach(state -> state.lanes.values().forEach(place -> {
                    if (place.timer != null) {
                        place.timer.cancel(false);
                    }
                }));
    }

    /** Starts no more runs, and waits for the running ones to end. An interrupt ends the wait, and is kept. */
    synchronized void drain(Duration timeout) {
        beginDrain();
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            for (long left = timeout.toNanos(); left > 0 && !runs.isEmpty(); left = deadline - System.nanoTime()) {
                TimeUnit.NANOSECONDS.timedWait(this, left);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized List<String> problems() {
        Set<String> problems = new LinkedHashSet<>();
        lanes().forEach(lane -> lane.trouble.problem().ifPresent(problems::add));
        for (SubscriptionState state : subscriptions.values()) {
            state.common.failures().outages().problem().ifPresent(problems::add);
            if (state.stuck >= MAX_STUCK) {
                problems.add(state.stuck + " calls to the listener "
                        + state.common.subscription().name()
                        + " have timed out and not returned. This node runs it again when they do.");
            }
        }
        return List.copyOf(problems);
    }

    /** Takes all of a subscription's lanes, in order. */
    private void polled(SubscriptionState state, List<LaneState> lanes) {
        Map<Integer, Place> merged = new HashMap<>(state.lanes);
        for (int i = 0; i < lanes.size(); i++) {
            LaneState polled = lanes.get(i);
            Place place = state.lanes.computeIfAbsent(polled.number(), number -> new Place(state, number));
            merged.remove(polled.number());
            place.bucketMask = polled.buckets().mask();
            place.slow = !place.isShared() || (polled.slow() && polled.buckets().size() == 1);
            place.lane.reader.mustRead = true;
            if (i == 0 || !Splits.mayMerge(lanes.get(i - 1), polled)) {
                place.mergeAgain.reset();
                place.mergeAt = System.nanoTime();
            } else if (System.nanoTime() - place.mergeAt >= 0) {
                place.mergeAt = System.nanoTime() + place.mergeAgain.next().toNanos();
                place.lane.mayMerge = true;
                wake(place);
            }
            Duration workIn = polled.behind() ? Duration.ZERO : polled.dueIn();
            if (workIn == null) {
                place.lane.outages.caughtUp(polled.number());
            } else if (place.status != Status.RESTING) {
                long notBefore = polled.splitOff() || !place.isShared()
                        ? place.ranAt + SPLIT_OFF_POLL_NANOS - System.nanoTime()
                        : 0;
                wakeIn(place, Duration.ofNanos(Math.max(workIn.toNanos(), notBefore)));
            }
        }
        // One that is not idle may still have an attempt to record. Its run then finds that it is gone.
        merged.forEach((number, place) -> {
            if (place.status == Status.IDLE && place.timer == null) {
                state.lanes.remove(number);
                place.lane.outages.caughtUp(number);
            }
        });
    }

    /** It keeps its place in line for a slot that this node frees, so that lanes with a backlog cannot keep them all. */
    @SuppressWarnings("FutureReturnValueIgnored") // It cannot fail.
    private void awaitSlot(Place place) {
        SubscriptionState state = place.owner;
        place.status = Status.READY;
        state.ready.add(place);
        waiting.add(state);
        if (state.mostRunning == Integer.MAX_VALUE && !stopping) {
            timers.schedule(() -> tryMoreSlots(state), SLOTS_FULL.toNanos(), TimeUnit.NANOSECONDS);
        }
        state.mostRunning = state.running;
    }

    private synchronized void tryMoreSlots(SubscriptionState state) {
        state.mostRunning = Integer.MAX_VALUE;
        dispatch();
    }

    private void wake(Place place) {
        if (place.status == Status.RUNNING) {
            place.wokenAgain = true;
        } else if (place.status == Status.IDLE) {
            place.status = Status.READY;
            place.ticket = tickets++;
            place.owner.ready.add(place);
            waiting.add(place.owner);
        }
    }

    /** A lane has one timer, the earliest asked for. The run that it starts finds out about the later ones. */
    private void wakeIn(Place place, Duration delay) {
        long at = System.nanoTime() + delay.toNanos();
        if (delay.isZero() && place.status != Status.RESTING) {
            wake(place);
        } else if (!stopping && (place.timer == null || at - place.timerAt < 0)) {
            if (place.timer != null) {
                place.timer.cancel(false);
            }
            place.timerAt = at;
            place.timer = timers.schedule(() -> timerFired(place, at), delay.toNanos(), TimeUnit.NANOSECONDS);
        }
    }

    private synchronized void timerFired(Place place, long at) {
        if (place.timerAt == at) {
            place.timer = null;
            place.status = place.status == Status.RESTING ? Status.IDLE : place.status;
            wake(place);
            dispatch();
        }
    }

    private void dispatch() {
        for (Place place = choose(); place != null; place = choose()) {
            SubscriptionState state = place.owner;
            state.ready.remove(place);
            waiting.remove(state);
            if (!state.ready.isEmpty()) {
                waiting.add(state);
            }
            busySubscriptions += state.running == 0 ? 1 : 0;
            state.running++;
            state.runningForTenants += place.isShared() ? 0 : 1;
            state.sharedRanLast = place.isShared();
            place.status = Status.RUNNING;
            place.wokenAgain = false;
            RunHandle run = new RunHandle(place.lane);
            runs.put(run, place);
            launch.accept(run);
        }
    }

    private @Nullable Place choose() {
        int free = workers - runs.size();
        if (stopping || free == 0 || waiting.isEmpty()) {
            return null;
        }
        long relaying = runs.keySet().stream().filter(run -> run.lane.isRelay()).count();
        int reserved = Math.min(subscriptions.size() - busySubscriptions, workers / 2);
        Place best = null;
        for (SubscriptionState state : waiting) {
            boolean allowed = state.stuck < MAX_STUCK
                    && state.running < state.mostRunning
                    && (state.common.link() == null || relaying < relayWorkers);
            if (allowed && (best == null || state.running < best.owner.running)) {
                Place next = state.running == 0 || free > reserved ? nextOf(state) : pastSlowKeys(state, free);
                best = next == null ? best : next;
            }
        }
        return best;
    }

    private static Place nextOf(SubscriptionState state) {
        int lead = 2 * state.runningForTenants - state.running;
        boolean shared = lead == 0 ? !state.sharedRanLast : lead > 0;
        return state.ready.stream()
                .filter(place -> place.isShared() == shared)
                .findFirst()
                .orElseGet(state.ready::first);
    }

    /** Slow keys and busy tenants do not keep the rest of their subscription from the reserve, as long as one worker is left. */
    private @Nullable Place pastSlowKeys(SubscriptionState state, int free) {
        boolean onlySlowOnesRun = runs.values().stream().noneMatch(place -> place.owner.equals(state) && !place.slow);
        return free > 1 && onlySlowOnesRun
                ? state.ready.stream().filter(place -> !place.slow).findFirst().orElse(null)
                : null;
    }
}
