package dev.waybill.internal.publish;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Transaction;
import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.LentConnection;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;

/** A transaction that Waybill owns and lends to users' code. */
public abstract class LentTransaction implements Transaction, LentConnection.Lender {

    final Publisher publisher;
    final Connection owned;
    final LentConnection lent;

    LentTransaction(Publisher publisher, Connection owned) {
        this.publisher = publisher;
        this.owned = owned;
        this.lent = new LentConnection(owned, this, publisher.store);
    }

    /** Writes the events, now or before the commit. */
    abstract void accept(List<OutgoingEvent> events) throws SQLException;

    /** Writes them now, after any that were accepted before. */
    abstract Appended acceptNow(List<OutgoingEvent> events) throws SQLException;

    @Override
    public final Connection connection() {
        return lent.connection();
    }

    @Override
    public final List<String> publishAll(Collection<?> events) {
        requireLent();
        List<OutgoingEvent> encoded = publisher.encoder.encodeAll(events);
        try {
            if (!encoded.isEmpty()) {
                accept(encoded);
            }
        } catch (SQLException e) {
            throw notPublished(e);
        }
        return Publisher.ids(encoded);
    }

    @Override
    public final boolean publishIfNew(Object event) {
        requireLent();
        try {
            return !acceptNow(publisher.encodeWithOwnId(event)).repeat();
        } catch (SQLException e) {
            throw notPublished(e);
        }
    }

    @Override
    public final boolean cancel(String id) {
        return publisher.cancel(connection(), null, id);
    }

    @Override
    public final boolean cancel(String source, String id) {
        return publisher.cancel(connection(), required("source", source), id);
    }

    @Override
    public final boolean reschedule(String id, Instant due) {
        return publisher.reschedule(connection(), null, id, due);
    }

    @Override
    public final boolean reschedule(String source, String id, Instant due) {
        return publisher.reschedule(connection(), required("source", source), id, due);
    }

    /** Any thread may call it. */
    public final void cancelStatement() {
        lent.cancelStatement();
    }

    /** Takes the transaction back from users' code. */
    public final void end() {
        lent.revoke();
    }

    private void requireLent() {
        if (lent.isRevoked()) {
            throw new IllegalStateException(
                    "Cannot publish: this transaction has ended. Publish inside the call that was given it.");
        }
    }

    private WaybillException notPublished(SQLException error) {
        lent.noticed(error);
        return Publisher.notPublished(error);
    }
}
