package dev.waybill.internal.manual;

import dev.waybill.WaybillException;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.sequence.Messages;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.Sessions.SqlWork;
import dev.waybill.internal.store.Store;
import java.sql.Connection;
import java.sql.SQLException;

/** Short work on a connection of the node's own. None is held while a listener runs, so a pool of one will do. */
record Tables(Store store, Connections connections, Messages messages) {

    interface Query<T> {
        T run(Connection connection) throws SQLException;
    }

    <T> T read(Query<T> query) {
        try (Session session = connections.open(Connections.PATIENCE)) {
            return query.run(session.connection());
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    void change(SqlWork work) {
        read(connection -> {
            work.run(connection);
            return true;
        });
    }

    /** Moves to the log all that is committed, and the scheduled events that are due. */
    LogStore.Sequenced sequence() {
        try (RetryingSession session = new RetryingSession(connections, Connections.PATIENCE)) {
            Sequencer.publishAllDue(store.log(), session);
            return Sequencer.drain(store, session, messages);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    WaybillException failure(SQLException error) {
        String what = store.classify(error) == Store.Fault.CONFLICT
                ? "Another transaction holds Waybill's rows. Has a test left one open, or do two tests run at once? "
                : "Could not work on Waybill's tables: ";
        return new WaybillException(what + ErrorText.brief(error), error);
    }
}
