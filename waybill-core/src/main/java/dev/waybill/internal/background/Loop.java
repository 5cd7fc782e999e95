package dev.waybill.internal.background;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Repeats a step, one at a time. Each step says in how many nanoseconds the next is due, and a wake-up brings that forward.
 * Between steps the loop keeps its thread, or gives it back if it has timers to call it again.
 */
public final class Loop {

    /** What the last step answers. */
    public static final long DONE = Long.MIN_VALUE;

    private enum State {
        NEW,
        RUNNING,
        /** It has no thread, and has asked for none. */
        RESTING,
        ENDED
    }

    private final LongSupplier step;
    private final Executor threads;
    private final @Nullable ScheduledExecutorService timers;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private State state = State.NEW;
    private boolean woken;
    private boolean cancelled;
    private @Nullable Thread thread;
    private @Nullable Future<?> timer;

    Loop(LongSupplier step, Executor threads, @Nullable ScheduledExecutorService timers) {
        this.step = step;
        this.threads = threads;
        this.timers = timers;
    }

    public void start() {
        locked(() -> {
            if (state == State.NEW && !cancelled) {
                launch();
            }
        });
    }

    public void wake() {
        locked(() -> {
            woken = true;
            changed.signalAll();
            if (state == State.RESTING) {
                launch();
            }
        });
    }

    /** No further step begins, and one that is running is interrupted. */
    public void cancel() {
        locked(() -> {
            cancelled = true;
            if (thread != null) {
                thread.interrupt();
            }
            wake();
        });
    }

    /** Whether it has ended in time, or never began. An interrupt ends the wait, and is kept. */
    public boolean join(Duration patience) {
        lock.lock();
        try {
            for (long left = patience.toNanos(); left > 0 && isAlive(); ) {
                left = changed.awaitNanos(left);
            }
            return !isAlive();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return !isAlive();
        } finally {
            lock.unlock();
        }
    }

    /** Waits for a loop that was asked to end. If it does not, cancels it and frees it from what blocks it. */
    public void awaitEnd(Duration patience, Runnable unblock) {
        wake();
        if (!join(patience)) {
            cancel();
            unblock.run();
            join(patience);
        }
    }

    private boolean isAlive() {
        return state == State.RUNNING || state == State.RESTING;
    }

    private void launch() {
        state = State.RUNNING;
        if (timer != null) {
            timer.cancel(false);
        }
        threads.execute(this::run);
    }

    private void run() {
        boolean goOn = true;
        while (goOn) {
            long wait = DONE;
            try {
                wait = begin() ? step.getAsLong() : DONE;
            } finally {
                goOn = rest(wait);
            }
        }
    }

    private boolean begin() {
        lock.lock();
        try {
            thread = Thread.currentThread();
            woken = false;
            return !cancelled;
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether this thread makes the next step. */
    @SuppressWarnings("WaitNotInLoop") // A step that comes early finds nothing to do.
    private boolean rest(long nanos) {
        lock.lock();
        try {
            thread = null;
            if (nanos == DONE || cancelled) {
                state = State.ENDED;
                changed.signalAll();
                return false;
            }
            boolean due = woken || nanos <= 0;
            if (timers == null) {
                if (!due) {
                    changed.awaitNanos(nanos);
                }
                return true;
            }
            if (due) {
                launch();
            } else {
                state = State.RESTING;
                timer = timers.schedule(this::wake, nanos, TimeUnit.NANOSECONDS);
            }
            return false;
        } catch (InterruptedException e) {
            cancelled = true;
            return true;
        } finally {
            lock.unlock();
        }
    }

    private void locked(Runnable change) {
        lock.lock();
        try {
            change.run();
        } finally {
            lock.unlock();
        }
    }
}
