package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.jdbc.Session;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One lane's time on a worker, as other threads see it. A thread cannot be stopped, so a turn whose listener does not
 * return is <em>abandoned</em>: its connection is cut, the lane gets a new turn, and the old thread, should it ever come
 * back, touches nothing.
 */
final class Turn {

    /** Unwinds a thread whose turn was abandoned. */
    static final class Abandoned extends Exception {
        Abandoned() {
            super(null, null, false, false);
        }
    }

    /** Long enough to make a page worth reading, short enough to share the workers. */
    private static final long SLICE_NANOS = Duration.ofMillis(100).toNanos();

    final Lane lane;
    private final long started = System.nanoTime();
    private volatile boolean stopping;

    private @Nullable Thread thread;
    private @Nullable Session session;
    private @Nullable Consumer<StackTraceElement[]> onTimeout;
    private @Nullable Runnable onEnd;
    private Runnable cancelStatement = () -> {};
    private long callDeadline;
    private boolean over;

    Turn(Lane lane) {
        this.lane = lane;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    boolean shouldYield() {
        return stopping || System.nanoTime() - started > SLICE_NANOS;
    }

    /** Asks the turn to end after its current step. */
    void stop() {
        stopping = true;
    }

    boolean isStopping() {
        return stopping;
    }

    synchronized void begin() throws Abandoned {
        requireCurrent();
        thread = Thread.currentThread();
    }

    synchronized void use(Session opened) throws Abandoned {
        requireCurrent();
        session = opened;
    }

    /** Gives something back when the turn ends, however it does. */
    synchronized void releaseAtEnd(Runnable release) {
        if (over) {
            release.run();
        } else {
            onEnd = release;
        }
    }

    /** Users' code is about to run. If it overruns, another thread calls the consumer with where it was. */
    synchronized void enterListener(Consumer<StackTraceElement[]> timedOut, Runnable cancel) throws Abandoned {
        requireCurrent();
        cancelStatement = cancel;
        onTimeout = timedOut;
        callDeadline = System.nanoTime() + lane.subscription.timeout().toNanos();
    }

    synchronized void leaveListener() throws Abandoned {
        requireCurrent();
        onTimeout = null;
        // A listener may leave its thread interrupted, which would fail whatever ran next.
        Thread.interrupted();
    }

    /** False if the turn was abandoned first. */
    synchronized boolean end() {
        if (over) {
            return false;
        }
        over = true;
        if (onEnd != null) {
            onEnd.run();
        }
        return true;
    }

    synchronized boolean abandonIfOverdue() {
        if (over || onTimeout == null || thread == null || System.nanoTime() - callDeadline < 0) {
            return false;
        }
        onTimeout.accept(thread.getStackTrace());
        return abandon();
    }

    /** False if the turn had ended. Otherwise the caller must cut its {@link #session}. */
    synchronized boolean abandon() {
        if (!end()) {
            return false;
        }
        if (thread != null) {
            thread.interrupt();
        }
        return true;
    }

    synchronized @Nullable Session session() {
        return session;
    }

    /** What cancels the statement that the listener is running, if any. It may block. */
    synchronized Runnable statementCanceller() {
        return cancelStatement;
    }

    synchronized void requireCurrent() throws Abandoned {
        if (over) {
            throw new Abandoned();
        }
    }
}
