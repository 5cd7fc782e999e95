package dev.waybill.internal.publish;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Transaction;
import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.LentConnection;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.sealing.Outbox;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.PublishStore.Appended;
import dev.waybill.internal.tenancy.HomeCheck;
import dev.waybill.spi.ManagedTransaction;
import dev.waybill.spi.TransactionManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds or begins the transaction to publish in: the caller's, its manager's, one that Waybill opens, or a listener's. In
 * each, an event goes through the {@link PublishPipeline} and then to the {@link Outbox}.
 */
public final class Publisher {

    private final PublishContext context;
    private final Connections connections;
    private final @Nullable ManagedPublishing managed;

    public Publisher(
            PublishStore store,
            PublishPipeline pipeline,
            Outbox outbox,
            CommitSignals signals,
            Connections connections,
            HomeCheck home,
            @Nullable TransactionManager manager) {
        this.context = new PublishContext(pipeline, outbox, new Schedule(store, signals, home), store, signals);
        this.connections = connections;
        this.managed = manager == null ? null : new ManagedPublishing(context, manager);
    }

    /** The manager's transaction that this thread is in. The verb says what for, should there be none to write in. */
    public Transaction current(String verb) {
        if (managed == null) {
            throw new IllegalStateException("Cannot " + verb + " without a connection, because this node has no"
                    + " transaction manager. Pass the connection, or use the Transaction that you were given.");
        }
        return managed.current(verb);
    }

    /** This thread's transaction, unless it has none that could write and commit. */
    public static ManagedTransaction writable(TransactionManager manager, String verb) {
        ManagedTransaction managed = manager.current();
        if (managed == null) {
            throw new IllegalStateException("Cannot " + verb + ": this thread is in no transaction on Waybill's data"
                    + " source, so that would commit apart from the work. Do it in a transaction of the application's"
                    + " manager, such as a @Transactional method that is called from another bean.");
        }
        if (managed.hasEnded()) {
            throw new IllegalStateException("Cannot " + verb + " in an after-commit or after-rollback callback: no"
                    + " commit would follow. Do it before the commit, or in a new transaction.");
        }
        if (managed.isReadOnly()) {
            throw new IllegalStateException("Cannot " + verb + " in a read-only transaction. Use one that may write.");
        }
        return managed;
    }

    /** The connection of that transaction, with all that was published in it written. Null if there is none. */
    public @Nullable Connection currentConnection() throws SQLException {
        return managed == null ? null : managed.currentConnection();
    }

    /** Like {@link #currentConnection}, for work that need not see what was published. */
    public @Nullable Connection heldConnection() {
        return managed == null ? null : managed.heldConnection();
    }

    public List<String> publishOn(Connection connection, Collection<?> events) {
        try {
            HoldingTransaction lender = lenderOf(connection);
            if (lender != null) {
                return lender.publishAll(events);
            }
            PublishErrors.requireTransaction(connection, "publish", "the event");
            List<OutgoingEvent> prepared = context.pipeline().prepare(events, () -> home(connection));
            if (!prepared.isEmpty()) {
                write(connection, prepared);
            }
            return OutgoingEvent.ids(prepared);
        } catch (SQLException e) {
            throw PublishErrors.couldNot("publish", e);
        }
    }

    public boolean publishIfNewOn(Connection connection, Object event) {
        try {
            HoldingTransaction lender = lenderOf(connection);
            if (lender != null) {
                return lender.publishIfNew(event);
            }
            PublishErrors.requireTransaction(connection, "publish", "the event");
            return !write(connection, context.pipeline().prepareWithOwnId(event, () -> home(connection)))
                    .repeat();
        } catch (SQLException e) {
            throw PublishErrors.couldNot("publish", e);
        }
    }

    /** A null source stands for the node's. */
    public boolean cancel(Connection connection, @Nullable String source, String id) {
        String from = context.pipeline().storedSource(source);
        catchUpWith("cancel", connection, from, id);
        return context.schedule().cancel(connection, from, id);
    }

    /** A null source stands for the node's. */
    public boolean reschedule(Connection connection, @Nullable String source, String id, Instant due) {
        String from = context.pipeline().storedSource(source);
        catchUpWith("reschedule", connection, from, id);
        return context.schedule().reschedule(connection, from, id, due);
    }

    public <R, X extends Exception> R inTransaction(Transaction.Query<R, X> work) throws X {
        if (managed != null) {
            return managed.inTransaction(work);
        }
        try (Session session = begin()) {
            BusinessTransaction tx = new BusinessTransaction(context, session.connection());
            try {
                R result = work.run(tx);
                tx.commit();
                session.finished();
                return result;
            } finally {
                tx.end();
                if (tx.changedSession()) {
                    session.endTransaction();
                    tx.restoreSession();
                }
            }
        }
    }

    public ListenerTransaction forListener(Connection connection) {
        return new ListenerTransaction(context, connection);
    }

    /** Whether a manager's commit that threw this may have happened. */
    public boolean leavesInDoubt(Throwable commitError) {
        return PublishErrors.leavesInDoubt(commitError, context.store());
    }

    private Connection home(Connection connection) throws SQLException {
        context.outbox().requireHome(connection);
        return connection;
    }

    /** In the caller's own transaction, which will end without a word to Waybill. */
    private Appended write(Connection connection, List<OutgoingEvent> events) throws SQLException {
        HoldingTransaction holding = holdingOn(connection);
        if (holding != null) {
            holding.catchUp();
        }
        Appended appended = context.outbox().write(connection, events);
        context.signals().watch(appended.ticket());
        return appended;
    }

    private void catchUpWith(String verb, Connection connection, String source, String id) {
        try {
            HoldingTransaction holding = holdingOn(connection);
            if (holding != null) {
                holding.catchUpWith(verb, source, id);
            }
        } catch (SQLException e) {
            throw PublishErrors.couldNot(verb, e);
        }
    }

    /** This node's transaction that lent the connection, if one did. */
    private @Nullable HoldingTransaction lenderOf(Connection connection) throws SQLException {
        return LentConnection.lenderOf(required("connection", connection)) instanceof HoldingTransaction tx
                        && tx.context.equals(context)
                ? tx
                : null;
    }

    /** The transaction on this connection, if it may have kept events back. */
    private @Nullable HoldingTransaction holdingOn(Connection connection) throws SQLException {
        HoldingTransaction lender = lenderOf(connection);
        return lender != null || managed == null ? lender : managed.holdingOn(connection);
    }

    private Session begin() {
        try {
            return connections.open();
        } catch (SQLException e) {
            throw new WaybillException("Could not begin a transaction: " + e.getMessage(), e);
        }
    }
}
