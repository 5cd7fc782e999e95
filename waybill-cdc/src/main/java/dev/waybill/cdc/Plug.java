package dev.waybill.cdc;

import java.io.IOException;
import java.net.SocketException;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Lets another thread end a blocked read, which an interrupt does not, by cutting the connection in use. */
final class Plug {

    private @Nullable AutoCloseable current;
    private boolean pulled;

    Connection hold(Connection connection) throws SQLException, IOException {
        try {
            cutWith(() -> connection.abort(Runnable::run));
            return connection;
        } catch (IOException e) {
            connection.close();
            throw e;
        }
    }

    synchronized void cutWith(AutoCloseable cut) throws SocketException {
        if (pulled) {
            throw new SocketException("The feed is closed.");
        }
        current = cut;
    }

    synchronized void pull() {
        pulled = true;
        try {
            if (current != null) {
                current.close();
            }
        } catch (Exception alreadyBroken) {
            // Which is all that was wanted.
        }
    }
}
