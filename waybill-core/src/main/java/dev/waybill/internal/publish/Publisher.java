package dev.waybill.internal.publish;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.CommitInDoubtException;
import dev.waybill.Transaction;
import dev.waybill.WaybillException;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.event.EventEncoder;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.LentConnection;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.sealing.Outbox;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore;
import dev.waybill.internal.store.PublishStore.Appended;
import dev.waybill.spi.TransactionManager;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Writes events in each kind of transaction: the caller's, its manager's, one that Waybill opens, and a listener's. */
public final class Publisher {

    final PublishStore store;
    final EventEncoder encoder;
    final CommitSignals signals;
    final Outbox outbox;
    private final Connections connections;
    private final @Nullable ManagedPublishing managed;

    public Publisher(
            PublishStore store,
            EventEncoder encoder,
            Outbox outbox,
            CommitSignals signals,
            Connections connections,
            @Nullable TransactionManager manager) {
        this.outbox = outbox;
        this.store = store;
        this.encoder = encoder;
        this.signals = signals;
        this.connections = connections;
        this.managed = manager == null ? null : new ManagedPublishing(this, manager);
    }

    /** The manager's transaction that this thread is in. The verb says what for, should there be none to write in. */
    public Transaction current(String verb) {
        if (managed == null) {
            throw new IllegalStateException("Cannot " + verb + " without a connection, because this node has no"
                    + " transaction manager. Pass the connection, or use the Transaction that you were given.");
        }
        return managed.current(verb);
    }

    /** The connection of that transaction, with all that was published in it written. Null if there is none. */
    public @Nullable Connection currentConnection() throws SQLException {
        return managed == null ? null : managed.currentConnection();
    }

    public List<String> publishOn(Connection connection, Collection<?> events) {
        try {
            LentTransaction lender = lenderOf(connection);
            if (lender != null) {
                return lender.publishAll(events);
            }
            requireTransaction(connection, "publish", "the event");
            List<OutgoingEvent> encoded = encoder.encodeAll(events);
            if (!encoded.isEmpty()) {
                appendOn(connection, encoded);
            }
            return ids(encoded);
        } catch (SQLException e) {
            throw notPublished(e);
        }
    }

    public boolean publishIfNewOn(Connection connection, Object event) {
        try {
            LentTransaction lender = lenderOf(connection);
            if (lender != null) {
                return lender.publishIfNew(event);
            }
            requireTransaction(connection, "publish", "the event");
            return !appendOn(connection, encodeWithOwnId(event)).repeat();
        } catch (SQLException e) {
            throw notPublished(e);
        }
    }

    /** A null source stands for the node's. */
    public boolean cancel(Connection connection, @Nullable String source, String id) {
        String from = sourceOrOwn(source);
        Names.identifier("event id", id);
        try {
            requireTransaction(required("connection", connection), "cancel", "the cancellation");
            catchUpWith(connection, from, id);
            return store.cancel(connection, from, id);
        } catch (SQLException e) {
            throw new WaybillException("Could not cancel, so roll the transaction back: " + e.getMessage(), e);
        }
    }

    /** A null source stands for the node's. */
    public boolean reschedule(Connection connection, @Nullable String source, String id, Instant due) {
        String from = sourceOrOwn(source);
        Names.identifier("event id", id);
        Arguments.time("due time", due);
        try {
            requireTransaction(required("connection", connection), "reschedule", "the new time");
            catchUpWith(connection, from, id);
            OptionalLong ticket = store.reschedule(connection, from, id, due);
            // The new time may come before the one that the timers are set for.
            ticket.ifPresent(signals::watch);
            return ticket.isPresent();
        } catch (SQLException e) {
            throw new WaybillException("Could not reschedule, so roll the transaction back: " + e.getMessage(), e);
        }
    }

    public <R, X extends Exception> R inTransaction(Transaction.Query<R, X> work) throws X {
        if (managed != null) {
            return managed.inTransaction(work);
        }
        try (Session session = begin()) {
            BusinessTransaction tx = new BusinessTransaction(this, session.connection());
            try {
                R result = work.run(tx);
                tx.commit();
                session.finished();
                return result;
            } finally {
                tx.end();
            }
        }
    }

    public ListenerTransaction forListener(Connection connection) {
        return new ListenerTransaction(this, connection);
    }

    /**
     * Whether a manager's commit that threw this may have happened. Without an error from the driver, the manager or its ORM
     * gave up before it sent anything.
     */
    public boolean leavesInDoubt(Throwable commitError) {
        List<SQLException> errors = ErrorText.causes(commitError).stream()
                .filter(SQLException.class::isInstance)
                .map(SQLException.class::cast)
                .toList();
        return !errors.isEmpty() && errors.stream().noneMatch(store::isRefusal);
    }

    List<OutgoingEvent> encodeWithOwnId(Object event) {
        List<OutgoingEvent> encoded = encoder.encodeAll(Collections.singletonList(event));
        if (!encoded.get(0).ownId()) {
            throw new IllegalArgumentException(
                    "An event without an id of its own is never a repeat. Give it one with NewEvent.withId().");
        }
        return encoded;
    }

    Appended append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        return outbox.append(connection, events)
                .orElseThrow(() -> new IllegalStateException(
                        "Cannot publish in a read-only transaction. Use one that may write, on the primary server."));
    }

    static void requireTransaction(Connection connection, String verb, String written) throws SQLException {
        if (connection.getAutoCommit()) {
            throw new IllegalStateException("Cannot " + verb + " on a connection in auto-commit: " + written
                    + " would commit apart from the work. Call setAutoCommit(false) first, or use inTransaction.");
        }
    }

    static List<String> ids(List<OutgoingEvent> events) {
        return events.stream().map(OutgoingEvent::id).toList();
    }

    static WaybillException notPublished(SQLException error) {
        return new WaybillException("Could not publish, so roll the transaction back: " + error.getMessage(), error);
    }

    static WaybillException rolledBack(SQLException error) {
        return new WaybillException("The transaction was rolled back: " + error.getMessage(), error);
    }

    static WaybillException inDoubt(Exception error) {
        return new CommitInDoubtException(
                "The server's answer was lost during the commit, or does not say how it ended. The work and its events"
                        + " are both there or both gone; check before you repeat it: " + error.getMessage(),
                error);
    }

    private @Nullable LentTransaction lenderOf(Connection connection) throws SQLException {
        return LentConnection.lenderOf(required("connection", connection)) instanceof LentTransaction tx
                        && tx.publisher == this
                ? tx
                : null;
    }

    /** The transaction on this connection, if it may have kept events back. */
    private @Nullable HoldingTransaction holdingOn(Connection connection) throws SQLException {
        if (lenderOf(connection) instanceof HoldingTransaction tx) {
            return tx;
        }
        return managed == null ? null : managed.holdingOn(connection);
    }

    private Appended appendOn(Connection connection, List<OutgoingEvent> events) throws SQLException {
        HoldingTransaction holding = holdingOn(connection);
        if (holding != null) {
            holding.catchUp();
        }
        Appended appended = append(connection, events);
        signals.watch(appended.ticket());
        return appended;
    }

    /** An event that was kept back may have replaced the one that waited under this id. */
    private void catchUpWith(Connection connection, String source, String id) throws SQLException {
        HoldingTransaction holding = holdingOn(connection);
        if (holding != null && holding.holds(source, id)) {
            holding.catchUp();
        }
    }

    private String sourceOrOwn(@Nullable String source) {
        return source == null ? encoder.source() : Names.identifier("source", source);
    }

    private Session begin() {
        try {
            return connections.open();
        } catch (SQLException e) {
            throw new WaybillException("Could not begin a transaction: " + e.getMessage(), e);
        }
    }
}
