package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.Page;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One lane's time on a worker, as other threads see it. A thread cannot be stopped, so a run whose listener does not
 * return is <em>abandoned</em>: its connection is cut, the lane gets a new run, and the old thread, should it ever come
 * back, touches nothing.
 */
final class RunHandle {

    /** Unwinds a thread whose run was abandoned. */
    static final class Abandoned extends Exception {
        Abandoned() {
            super(null, null, false, false);
        }
    }

    /** Long enough to make a page worth reading, short enough to share the workers. */
    private static final long SLICE_NANOS = Duration.ofMillis(100).toNanos();

    /** The shared lanes may be waiting for its worker. */
    private static final long TENANTS_SLICE_NANOS = SLICE_NANOS / 2;

    final Lane lane;
    private volatile long started = System.nanoTime();
    private volatile boolean stopping;
    private List<Page.Entry> calledWith = List.of();
    private long calledAt;

    private @Nullable Thread thread;
    private @Nullable Session session;
    private boolean inListener;
    private @Nullable Runnable onEnd;
    private Runnable cancelStatement = () -> {};
    private long callDeadline;
    private boolean over;

    RunHandle(Lane lane) {
        this.lane = lane;
    }

    Duration age() {
        return Duration.ofNanos(System.nanoTime() - started);
    }

    boolean shouldYield() {
        return stopping || System.nanoTime() - started > (lane.ref.isShared() ? SLICE_NANOS : TENANTS_SLICE_NANOS);
    }

    /** Asks the run to end after its current transaction. */
    void stop() {
        stopping = true;
    }

    boolean isStopping() {
        return stopping;
    }

    synchronized void begin() throws Abandoned {
        requireCurrent();
        thread = Thread.currentThread();
        started = System.nanoTime();
    }

    synchronized void use(Session opened) throws Abandoned {
        requireCurrent();
        session = opened;
    }

    /** Gives something back when the run ends, however it does. */
    synchronized void releaseAtEnd(Runnable release) {
        if (over) {
            release.run();
        } else {
            onEnd = release;
        }
    }

    /** Users' code is about to run, under the subscription's timeout. */
    synchronized void enterListener(Runnable cancel) throws Abandoned {
        requireCurrent();
        cancelStatement = cancel;
        inListener = true;
        callDeadline = System.nanoTime() + lane.subscription.timeout().toNanos();
    }

    /** The time from now on is these events', until this is called again. An abandoned run charges no more. */
    synchronized void calling(List<Page.Entry> entries) {
        long now = System.nanoTime();
        if (!over) {
            lane.splits.spent(calledWith, now - calledAt);
        }
        calledWith = entries;
        calledAt = now;
    }

    synchronized void leaveListener() throws Abandoned {
        requireCurrent();
        inListener = false;
        // A listener may leave its thread interrupted, which would fail whatever ran next.
        Thread.interrupted();
    }

    synchronized boolean isInListener() {
        return inListener;
    }

    /** False if the run was abandoned first. */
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

    /** Null, or else an error that says where the listener was. */
    synchronized @Nullable String abandonIfOverdue() {
        if (over || !inListener || thread == null || System.nanoTime() - callDeadline < 0) {
            return null;
        }
        String error = ErrorText.of(ErrorText.timeout(lane.subscription.timeout(), thread.getStackTrace()));
        calling(List.of());
        abandon();
        return error;
    }

    /** False if the run had ended. Otherwise the caller must cut its {@link #session}. */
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
