package dev.waybill.internal.store.mysql;

import java.sql.Connection;
import java.sql.SQLException;

/** Waybill's own writing transactions. They are READ COMMITTED, and the server ends one whose client falls silent. */
record Transactions(Namespace namespace) {
    /** How long a frozen node keeps the locks of a short transaction. */
    static final int SILENCE_SECONDS = 10;

    interface Work<T> {
        T run() throws SQLException;
    }

    <T> T run(Connection connection, Work<T> work) throws SQLException {
        return run(connection, SILENCE_SECONDS, SILENCE_SECONDS, work);
    }

    <T> T run(Connection connection, int silenceSeconds, int lockWaitSeconds, Work<T> work) throws SQLException {
        return undoneOnError(connection, () -> {
            namespace
                    .sql("CALL waybill_begin(?, ?)", silenceSeconds, lockWaitSeconds)
                    .execute(connection);
            T result = DriverReplay.forbiddenFor(namespace, connection, work);
            namespace.sql("CALL waybill_end(TRUE)").execute(connection);
            return result;
        });
    }

    /** For work that begins its transaction itself. */
    <T> T undoneOnError(Connection connection, Work<T> work) throws SQLException {
        try {
            return work.run();
        } catch (SQLException | RuntimeException | Error e) {
            try {
                rollBack(connection);
            } catch (SQLException lost) {
                e.addSuppressed(lost);
            }
            throw e;
        }
    }

    void rollBack(Connection connection) throws SQLException {
        namespace.sql("CALL waybill_end(FALSE)").execute(connection);
    }

    /** Takes one of the rows that stand for locks, unless another transaction has it. */
    boolean tryLock(Connection connection, String name) throws SQLException {
        return namespace
                .sql("SELECT 1 FROM waybill_lock WHERE name = ? FOR UPDATE SKIP LOCKED", name)
                .findsAny(connection);
    }
}
