package dev.waybill.internal.publish;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Transaction;
import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.LentConnection;
import dev.waybill.internal.jdbc.SessionChanges;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The transaction that users' code is given. It can keep events back until just before its commit, so that it locks their
 * keys last. Its three kinds differ in which events they keep back, and in who commits.
 */
public abstract sealed class HoldingTransaction implements Transaction, LentConnection.Lender
        permits BusinessTransaction, JoinedTransaction, ListenerTransaction {

    private static final Logger log = LoggerFactory.getLogger(HoldingTransaction.class);

    final PublishContext context;
    final Connection owned;
    final LentConnection lent;
    final HeldEvents held;
    private final SessionChanges changes;
    private @Nullable Long ticket;

    HoldingTransaction(PublishContext context, Connection owned, boolean listener) {
        this.context = context;
        this.owned = owned;
        this.held = new HeldEvents(context.store(), owned, listener);
        this.changes = new SessionChanges(owned, context.store().settingsOf(owned, listener));
        this.lent = new LentConnection(owned, this, context.store(), changes);
    }

    /** Writes the events, or keeps them back. */
    abstract void accept(List<OutgoingEvent> events) throws SQLException;

    @Override
    public final Connection connection() {
        return lent.connection();
    }

    @Override
    public final List<String> publishAll(Collection<?> events) {
        requireLent();
        List<OutgoingEvent> prepared = context.pipeline().prepare(events, this::forKeys);
        try {
            if (!prepared.isEmpty()) {
                beforeUse();
                accept(prepared);
            }
        } catch (SQLException e) {
            throw couldNot("publish", e);
        }
        return OutgoingEvent.ids(prepared);
    }

    @Override
    public final boolean publishIfNew(Object event) {
        requireLent();
        List<OutgoingEvent> prepared = context.pipeline().prepareWithOwnId(event, this::forKeys);
        try {
            beforeUse();
            catchUp();
            return !write(prepared).repeat();
        } catch (SQLException e) {
            throw couldNot("publish", e);
        }
    }

    @Override
    public final boolean cancel(String id) {
        return cancelUnder(context.pipeline().storedSource(null), id);
    }

    @Override
    public final boolean cancel(String source, String id) {
        return cancelUnder(context.pipeline().storedSource(required("source", source)), id);
    }

    @Override
    public final boolean reschedule(String id, Instant due) {
        return rescheduleUnder(context.pipeline().storedSource(null), id, due);
    }

    @Override
    public final boolean reschedule(String source, String id, Instant due) {
        return rescheduleUnder(context.pipeline().storedSource(required("source", source)), id, due);
    }

    /** Any thread may call it. */
    public final void cancelStatement() {
        lent.cancelStatement();
    }

    /** Takes the transaction back from users' code. */
    public final void end() {
        lent.revoke();
    }

    /**
     * The last step before a commit. It throws if users' code tried to end the transaction. Otherwise it writes the events
     * that were kept back, and puts back those of the session's settings that it can.
     */
    public final void writeHeld() throws SQLException {
        lent.rethrowRefusal();
        List<OutgoingEvent> unwritten = held.drain();
        if (!unwritten.isEmpty()) {
            write(unwritten);
        }
        changes.undoInTransaction();
    }

    /** For a manager that may give the connection back within its rollback, before {@link #restoreSession}. */
    public final void beforeRollback() {
        try {
            changes.undoInTransaction();
        } catch (SQLException e) {
            log.debug("Could not put a session's settings back before its rollback.", e);
        }
    }

    /** Starts the delivery of its events. Without a confirmation, the server may still be committing. */
    public final void afterCommit(boolean confirmed) {
        if (ticket == null) {
            return;
        }
        if (confirmed) {
            context.signals().committed();
        } else {
            context.signals().watch(ticket);
        }
    }

    /** Whether users' code has called one of the connection's setters, or changed its session with SET or USE. */
    public final boolean changedSession() {
        return changes.any();
    }

    /** After the commit or the rollback, leaves the connection as it came. If that cannot be done, it cuts it. */
    public final void restoreSession() {
        changes.undoAfterEnd();
    }

    final Appended write(List<OutgoingEvent> events) throws SQLException {
        Appended appended = context.outbox().write(owned, events);
        ticket = appended.ticket();
        return appended;
    }

    /** Scheduled events are written at once all the same: they take no key, and the caller may go on to cancel them. */
    final void hold(List<OutgoingEvent> events) throws SQLException {
        List<OutgoingEvent> later =
                events.stream().filter(OutgoingEvent::isScheduled).toList();
        if (!later.isEmpty()) {
            if (later.stream().anyMatch(event -> held.contains(event.source(), event.id()))) {
                catchUp();
            }
            write(later);
        }
        if (later.size() < events.size()) {
            held.add(events.stream().filter(event -> !event.isScheduled()).toList());
        }
    }

    /** Writes the events that were kept back, ahead of something that must not overtake them. */
    final void catchUp() throws SQLException {
        List<OutgoingEvent> unwritten = held.unwritten();
        if (!unwritten.isEmpty()) {
            write(unwritten);
            held.markWritten();
        }
    }

    /** An event that was kept back may replace the one that waits under this id. */
    final void catchUpWith(String verb, String source, String id) {
        if (lent.isRevoked()) {
            return;
        }
        try {
            if (held.contains(source, id)) {
                catchUp();
            }
        } catch (SQLException e) {
            throw couldNot(verb, e);
        }
    }

    private boolean rescheduleUnder(String storedSource, String id, Instant due) {
        catchUpWith("reschedule", storedSource, id);
        return context.schedule().reschedule(connection(), storedSource, id, due);
    }

    private boolean cancelUnder(String storedSource, String id) {
        catchUpWith("cancel", storedSource, id);
        return context.schedule().cancel(connection(), storedSource, id);
    }

    /** The lent one, which notices an error that has ended the transaction. */
    private Connection forKeys() throws SQLException {
        context.outbox().requireHome(owned);
        return connection();
    }

    private void requireLent() {
        if (lent.isRevoked()) {
            throw new IllegalStateException(
                    "Cannot publish: this transaction has ended. Publish inside the call that was given it.");
        }
    }

    private WaybillException couldNot(String verb, SQLException error) {
        lent.noticed(error);
        return PublishErrors.couldNot(verb, error);
    }
}
