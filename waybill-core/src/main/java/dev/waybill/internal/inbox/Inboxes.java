package dev.waybill.internal.inbox;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Intake;
import dev.waybill.WaybillException;
import dev.waybill.internal.background.BatchSize;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.sealing.Outbox;
import dev.waybill.internal.sealing.Protection;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.internal.sealing.Resealing;
import dev.waybill.internal.store.IntakeStore.Start;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.QueueStore.Entry;
import dev.waybill.internal.store.Store;
import dev.waybill.spi.Checkpoints;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** A node's inboxes, and the transactions that they write in. */
public final class Inboxes {

    /** An application's own transaction can still deadlock with an inbox, over keys. */
    private static final int TRIES = 3;

    private static final int MOST_AT_ONCE = 10_000;

    /** Work that may be run again. */
    interface Work<T> {
        T run(Connection connection, Start start) throws SQLException;
    }

    /** Work on many messages, which may be run again. None of its statements covers more than a part of them. */
    interface PartedWork<T> {
        T run(Connection connection, Start start, int partSize) throws SQLException;
    }

    /** The tenants that have databases of their own. */
    public interface Elsewhere {
        boolean isEmpty();

        boolean has(String tenant);

        Inboxes inboxesOf(String tenant);
    }

    /** What the inboxes have from their node. */
    public record Context(
            Store store,
            int maxPayloadBytes,
            PublishPipeline publishPipeline,
            Outbox outbox,
            Protection protection,
            Observers observers) {

        Resealing resealing() {
            return new Resealing(protection, publishPipeline);
        }

        public Release release() {
            return new Release(store, resealing());
        }
    }

    final Context context;
    private final Store store;
    private final Connections connections;
    private final Runnable committed;
    private final Map<String, InboxSettings> byName = new TreeMap<>();
    private final BatchSize partSize = new BatchSize(MOST_AT_ONCE);
    private volatile boolean closed;

    /** The last argument is called after each commit, or what may have been one. */
    public Inboxes(List<InboxSettings> inboxes, Context context, Connections connections, Runnable committed) {
        inboxes.forEach(inbox -> byName.put(inbox.name(), inbox));
        this.context = context;
        this.store = context.store();
        this.connections = connections;
        this.committed = committed;
    }

    public boolean has(String name) {
        return byName.containsKey(name);
    }

    /** For the application's own threads. */
    public Intake intake(String name, Elsewhere elsewhere) {
        return intake(name, elsewhere, connections);
    }

    public Intake intake(String name, Elsewhere elsewhere, Connections from) {
        InboxSettings inbox = find(required("inbox name", name));
        Intake here = new StoredIntake(this, inbox, from);
        return new UnpackingIntake(
                inbox, inbox.fields().containsKey(Part.TENANT) ? new RoutingIntake(inbox, elsewhere, here) : here);
    }

    Intake stored(InboxSettings inbox) {
        return new StoredIntake(this, inbox, connections);
    }

    public Checkpoints checkpoints(String name, Connections from) {
        return new StoredCheckpoints(this, name, from);
    }

    /** Reads a message that was set aside by today's settings, whatever its age. Empty if it is gone. */
    public Optional<Intake.Outcome> takeIn(long id, String actor) {
        Optional<TakingIn.Result> result = inTransaction(connections, (connection, start) -> {
            Entry entry = store.queues().lock(connection, id).orElse(null);
            return entry == null
                    ? Optional.empty()
                    : Optional.of(new TakingIn(context, connection, start.now(), entry).run(this::find, actor));
        });
        result.ifPresent(done -> {
            release(connections, done.loosened());
            if (done.outcome() == Intake.Outcome.SET_ASIDE) {
                throw TakingIn.stays(id, Claims.KNOWN_ID);
            }
        });
        return result.map(TakingIn.Result::outcome);
    }

    /** Lets the messages go on that nothing holds back any longer. */
    public void release(Connections from, Collection<QueueStore.QueueKey> queues) {
        if (!queues.isEmpty()) {
            try {
                context.release().run(from, queues);
            } finally {
                committed.run();
            }
        }
    }

    public void close() {
        closed = true;
    }

    <T> T inTransaction(Connections from, Work<T> work) {
        return inTransaction(from, 1, (connection, start, part) -> work.run(connection, start));
    }

    /** Timeouts apply to each statement, so a transaction that fails is tried again in smaller parts. */
    <T> T inTransaction(Connections from, int messages, PartedWork<T> work) {
        if (closed) {
            throw new WaybillException(
                    "This Waybill node is closed. Offer the messages to another, or after a restart.");
        }
        int conflicts = 0;
        while (true) {
            int part = Math.min(messages, partSize.get());
            // After a commit that may have happened, another try would call the messages duplicates.
            AtomicBoolean inWork = new AtomicBoolean();
            try {
                T result = once(from, (connection, start) -> {
                    inWork.set(true);
                    T done = work.run(connection, start, part);
                    inWork.set(false);
                    return done;
                });
                if (messages >= partSize.get()) {
                    partSize.succeeded();
                }
                return result;
            } catch (SQLException e) {
                boolean conflict = store.classify(e) == Store.Fault.CONFLICT;
                if (conflict ? ++conflicts == TRIES : !inWork.get() || part == 1) {
                    throw new WaybillException(
                            "Could not store the messages, so offer them again: " + e.getMessage(), e);
                }
                while (!conflict && partSize.get() >= part) {
                    partSize.failed();
                }
            }
        }
    }

    private <T> T once(Connections from, Work<T> work) throws SQLException {
        try (Session session = from.open(Connections.PATIENCE)) {
            Connection connection = session.connection();
            try {
                return store.intake().inTransaction(connection, start -> work.run(connection, start));
            } catch (SQLException e) {
                if (store.classify(e) == Store.Fault.UNAVAILABLE) {
                    // It may lead to a demoted primary, which a new connection would not.
                    session.destroy();
                }
                throw e;
            } finally {
                // Also after an error, which may have been the commit's answer going missing.
                committed.run();
            }
        }
    }

    private InboxSettings find(String name) {
        InboxSettings inbox = byName.get(name);
        if (inbox == null) {
            throw new IllegalArgumentException("This node has no inbox named " + Text.quote(name) + ". It has "
                    + byName.keySet() + ". Add one with the builder's inbox().");
        }
        return inbox;
    }
}
