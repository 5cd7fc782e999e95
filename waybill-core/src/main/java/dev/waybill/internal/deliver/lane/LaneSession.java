package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.deliver.lane.RunHandle.Abandoned;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.LaneStore.Change;
import dev.waybill.internal.store.LaneStore.LockRequest;
import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Stamp;
import dev.waybill.internal.store.StoredEvent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run's side of the database: a connection that is borrowed when it is needed, and the lane's cursor as the run's
 * own commits have left it. A run never holds one connection while it waits for another.
 */
final class LaneSession implements AutoCloseable {

    /** The node notices a timeout first, and can say where the listener was. The server's limit is for frozen nodes. */
    private static final Duration SERVER_GRACE = Duration.ofSeconds(2);

    private final DeliveryContext context;
    private final LaneStore store;
    private final RunHandle handle;
    private final Lane lane;

    private @Nullable Session session;
    private Page.Cursor cursor = Page.NONE.cursor();
    private boolean changedPending;

    LaneSession(DeliveryContext context, RunHandle handle) {
        this.context = context;
        this.store = context.store().lanes();
        this.handle = handle;
        this.lane = handle.lane;
    }

    void startFrom(Page page) {
        cursor = page.cursor();
    }

    Page.Cursor cursor() {
        return cursor;
    }

    boolean changedPending() {
        return changedPending;
    }

    LockRequest request(List<StoredEvent> events, long position) {
        return request(cursor.stamp(), events, position);
    }

    /** For the transaction after one that is yet to commit. */
    LockRequest requestAfter(LockRequest before, Batch batch) {
        return request(before.change().to(), batch.events(), batch.through());
    }

    /** False if the lane is lost, here and below. */
    boolean advance(Progress progress) throws SQLException, Abandoned {
        Change change = change();
        return committedIf(store.advance(connection(), change, progress), change, progress);
    }

    boolean beginAttempt(Progress progress, Attempt attempt, Duration lease) throws SQLException, Abandoned {
        Change change = change();
        changedPending = true;
        return committedIf(store.beginAttempt(connection(), change, progress, attempt, lease), change, progress);
    }

    /** Records the end of the lane's open attempt, if that was counted. */
    void recordAttempt() throws SQLException, Abandoned {
        if (lane.hasCountedAttempt()) {
            changedPending = true;
            lane.recordAttempt(store, connection());
        }
    }

    void committed(Change change, Progress progress) {
        cursor = cursor.movedTo(change.to(), progress.position());
        changedPending |= !progress.park().isEmpty()
                || !progress.done().isEmpty()
                || !progress.setbacks().isEmpty();
        lane.reader.won();
    }

    /** How long a connection may be silent. */
    Duration patience() {
        Duration forListener = lane.subscription.timeout().plus(SERVER_GRACE.multipliedBy(2));
        return forListener.compareTo(Connections.PATIENCE) > 0 ? forListener : Connections.PATIENCE;
    }

    Session get() throws SQLException, Abandoned {
        if (session == null) {
            session = context.connections().open(patience());
            handle.use(session);
        }
        return session;
    }

    Connection connection() throws SQLException, Abandoned {
        return get().connection();
    }

    /** Between transactions. */
    void giveBack() {
        if (session != null) {
            session.finished();
            session.close();
            session = null;
        }
    }

    /** After an error it may lead to a demoted primary, or still have the limits of a listener's transaction. */
    void destroy() {
        if (session != null) {
            session.destroy();
        }
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
        if (changedPending) {
            context.pendingChanged().run();
        }
    }

    private boolean committedIf(boolean done, Change change, Progress progress) {
        if (done) {
            committed(change, progress);
        }
        return done;
    }

    private Change change() {
        return Change.after(lane.ref, cursor.stamp());
    }

    private LockRequest request(Stamp from, List<StoredEvent> events, long position) {
        Duration timeout = lane.subscription.timeout().plus(SERVER_GRACE);
        return new LockRequest(Change.after(lane.ref, from), cursor.slots(), events, position, timeout);
    }
}
