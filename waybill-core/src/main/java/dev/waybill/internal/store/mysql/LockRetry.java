package dev.waybill.internal.store.mysql;

import dev.waybill.internal.store.Store.Fault;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/**
 * Runs a migration's statement, and tries it again for as long as its patience lasts if it gets no lock. Whoever needs
 * a table or procedure queues behind DDL that waits for it, so many short waits take the place of a long one.
 */
record LockRetry(Duration patience) {
    static final LockRetry FOR_A_MINUTE = new LockRetry(Duration.ofMinutes(1));

    /** For those who had queued to catch up. */
    private static final Duration PAUSE = Duration.ofSeconds(1);

    /** Commits, so that no lock is held while the next statement waits. */
    void execute(Connection connection, String sql) throws SQLException {
        long giveUp = System.nanoTime() + patience.toNanos();
        while (true) {
            try (Statement statement = connection.createStatement()) {
                statement.setEscapeProcessing(false);
                statement.execute(sql);
                connection.commit();
                return;
            } catch (SQLException e) {
                if (Errors.classify(e) != Fault.CONFLICT) {
                    throw e;
                }
                connection.rollback();
                if (System.nanoTime() - giveUp > 0) {
                    throw new SQLException(
                            "A long transaction has kept the migration from a lock for " + patience.toSeconds()
                                    + " s (information_schema.innodb_trx lists the open ones). End it, or pause slow"
                                    + " listeners, and migrate again.",
                            e);
                }
            }
            pause();
        }
    }

    private static void pause() throws SQLException {
        try {
            Thread.sleep(PAUSE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("Interrupted while waiting for a lock.", e);
        }
    }
}
