package dev.waybill.internal.external;

import dev.waybill.internal.sealing.Reception;
import dev.waybill.internal.store.LaneStore.Attempt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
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
    record Runners(Executor threads, ScheduledExecutorService timers, Reception reception) {}

    private final Runners runners;
    private final Runnable changed;
    private final Set<Call> running = new HashSet<>();
    private final List<Call> ended = new ArrayList<>();
    private int threads;
    private long bytes;

    Calls(Runners runners, Runnable changed) {
        this.runners = runners;
        this.changed = changed;
    }

    void start(Call call, Duration timeout) {
        synchronized (this) {
            running.add(call);
            threads++;
            bytes += call.lease.event().payload().length;
        }
        try {
            call.cancelAtEnd(runners.timers().schedule(call::timeOut, timeout.toNanos(), TimeUnit.NANOSECONDS));
            runners.threads().execute(() -> {
                try {
                    call.run(runners.reception());
                } finally {
                    threadReturned();
                }
            });
        } catch (RejectedExecutionException | OutOfMemoryError noThread) {
            call.end(new Result.Threw(noThread));
            threadReturned();
        }
    }

    void ended(Call call) {
        synchronized (this) {
            running.remove(call);
            ended.add(call);
            bytes -= call.lease.event().payload().length;
        }
        changed.run();
    }

    synchronized List<Call> takeEnded() {
        List<Call> taken = List.copyOf(ended);
        ended.clear();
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

    synchronized boolean isIdle() {
        return running.isEmpty() && ended.isEmpty();
    }

    /** Those that have ended too, until they are taken. */
    synchronized List<Attempt> attempts() {
        return Stream.concat(running.stream(), ended.stream())
                .map(call -> call.lease.attempt())
                .toList();
    }

    void interruptAll() {
        List<Call> all;
        synchronized (this) {
            all = List.copyOf(running);
        }
        all.forEach(call -> call.end(new Result.Stopped()));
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
