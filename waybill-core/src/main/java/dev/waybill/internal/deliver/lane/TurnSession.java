package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A turn's connection, borrowed when it is needed. A turn never holds one while it waits for another. */
final class TurnSession implements AutoCloseable {

    final Duration patience;
    private final Connections connections;
    private final Turn turn;
    private @Nullable Session session;

    TurnSession(Connections connections, Turn turn) {
        Duration listenerTime = turn.lane.subscription.timeout().plus(ListenerCall.SERVER_GRACE.multipliedBy(2));
        this.patience = listenerTime.compareTo(Connections.PATIENCE) > 0 ? listenerTime : Connections.PATIENCE;
        this.connections = connections;
        this.turn = turn;
    }

    Session get() throws SQLException, Turn.Abandoned {
        if (session == null) {
            session = connections.open(patience);
            turn.use(session);
        }
        return session;
    }

    Connection connection() throws SQLException, Turn.Abandoned {
        return get().connection();
    }

    /** Between transactions. */
    void giveBack() {
        if (session != null) {
            session.finished();
        }
        close();
    }

    void destroy() {
        if (session != null) {
            session.destroy();
        }
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
            session = null;
        }
    }
}
