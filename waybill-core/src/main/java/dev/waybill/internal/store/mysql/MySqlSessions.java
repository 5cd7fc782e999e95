package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Sessions;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The server has no messages between sessions, and its drivers cancel statements, not connections. */
final class MySqlSessions implements Sessions {
    @Override
    public void cancel(Connection connection) {
        // Cancelling the listener's statement is all that can be done.
    }

    @Override
    public boolean carriesMessages() {
        return false;
    }

    @Override
    public Mailbox listen(Connection connection, OtherConnection other) {
        return new Mailbox() {
            @Override
            public List<String> receive(Duration timeout) {
                LockSupport.parkNanos(timeout.toNanos());
                return List.of();
            }

            @Override
            public void close() {}
        };
    }
}
