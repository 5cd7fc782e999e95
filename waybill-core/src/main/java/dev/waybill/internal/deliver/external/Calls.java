package dev.waybill.internal.deliver.external;

import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LeaseStore.Lease;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** One listener's calls in flight, and how much room there is for more. */
final class Calls {

    /** So that the heap does not depend on concurrency times the largest payload. */
    private static final int MAX_BYTES = 16 << 20;
    /** Calls that ignore their timeout keep their threads. This many are tolerated beyond the concurrency. */
    private static final int MAX_STUCK = 64;

    private static final long SUSPECT_NANOS = Duration.ofSeconds(1).toNanos();

    /** What calls run on. */
    record Runners(Executor threads, ScheduledExecutorService timers, DeliveryPipeline pipeline) {}

    private final Runners runners;
    private final Runnable changed;
    private final Set<Call> running = new HashSet<>();
    /** Timed out, and still on their threads. Their effects may yet happen, so they keep their leases for a while. */
    private final Map<Call, Future<?>> overdue = new HashMap<>();

    private final List<Call> ended = new ArrayList<>();
    /** Until they are taken. A position would not do, since a failover can give an event another one. */
    private final Map<List<String>, Call> bySourceAndId = new HashMap<>();

    private int threads;
    private long bytes;

    Calls(Runners runners, Runnable changed) {
        this.runners = runners;
        this.changed = changed;
    }

    /** After the timeout, the call's thread has the grace to return. Only then can its event be tried again. */
    void start(Call call, Duration timeout, Duration grace) {
        synchronized (this) {
            running.add(call);
            bySourceAndId.put(call.lease.sourceAndId(), call);
            threads++;
            bytes += call.lease.event().payload().length;
        }
        try {
            call.cancelAtEnd(after(timeout, () -> timeOut(call, grace)));
            runners.threads().execute(() -> {
                try {
                    call.run(runners.pipeline());
                } finally {
                    threadReturned();
                    release(call);
                }
            });
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            call.end(new Result.Threw(noThread));
            threadReturned();
        }
    }

    /** If the event's call is under way already, its result will settle this lease too. False if it is not. */
    synchronized boolean join(Lease lease) {
        Call call = bySourceAndId.get(lease.sourceAndId());
        if (call != null) {
            call.attempts.add(lease.attempt());
        }
        return call != null;
    }

    void ended(Call call) {
        synchronized (this) {
            if (running.remove(call) && !overdue.containsKey(call)) {
                ended.add(call);
            }
            bytes -= call.lease.event().payload().length;
        }
        changed.run();
    }

    synchronized List<Call> takeEnded() {
        List<Call> taken = List.copyOf(ended);
        ended.clear();
        taken.forEach(call -> bySourceAndId.remove(call.lease.sourceAndId()));
        return taken;
    }

    /** A call keeps its place until it is taken, since its result may be that no other should start. */
    synchronized int room(int concurrency) {
        int free = concurrency - running.size() - ended.size();
        return bytes >= MAX_BYTES ? 0 : Math.max(0, Math.min(free, concurrency + MAX_STUCK - threads));
    }

    synchronized int roomInBytes() {
        return (int) Math.max(1, MAX_BYTES - bytes);
    }

    /** An event that keeps going unfinished may be killing the process. Run together, it would charge the others. */
    synchronized boolean admitsSuspect(long now) {
        return running.stream().noneMatch(call -> call.lease.suspect() && now - call.began < SUSPECT_NANOS);
    }

    synchronized boolean hasTooManyStuck() {
        return threads - running.size() >= MAX_STUCK;
    }

    synchronized boolean anyRunning() {
        return !running.isEmpty();
    }

    synchronized boolean isIdle() {
        return running.isEmpty() && overdue.isEmpty() && ended.isEmpty();
    }

    /** Those that have ended too, until they are taken. */
    synchronized List<Attempt> attempts() {
        return Stream.of(running, overdue.keySet(), ended)
                .flatMap(Collection::stream)
                .flatMap(call -> call.attempts.stream())
                .distinct()
                .toList();
    }

    /** Overdue calls are left to their leases, as if the node had died. */
    void interruptAll() {
        List<Call> all;
        synchronized (this) {
            all = List.copyOf(running);
            // One that is timing out just now has yet to report its end, which must not be recorded either.
            running.removeAll(overdue.keySet());
            overdue.clear();
        }
        all.forEach(call -> call.end(new Result.Stopped()));
        changed.run();
    }

    private void timeOut(Call call, Duration grace) {
        synchronized (this) {
            if (!running.contains(call)) {
                return;
            }
            overdue.put(call, after(grace, () -> release(call)));
        }
        call.timeOut();
    }

    /** Lets an overdue call's result be taken. */
    private void release(Call call) {
        synchronized (this) {
            Future<?> grace = overdue.remove(call);
            if (grace == null) {
                return;
            }
            grace.cancel(false);
            if (!running.contains(call)) {
                ended.add(call);
            }
        }
        changed.run();
    }

    private Future<?> after(Duration delay, Runnable task) {
        return runners.timers().schedule(task, delay.toNanos(), TimeUnit.NANOSECONDS);
    }

    private void threadReturned() {
        boolean wasStuck;
        synchronized (this) {
            wasStuck = threads-- >= MAX_STUCK + running.size();
        }
        if (wasStuck) {
            changed.run();
        }
    }
}
