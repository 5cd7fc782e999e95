package dev.waybill.demo;

import dev.waybill.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/**
 * The tasks that are left. One leaves the queue in the transaction that does it, so each commits exactly once, whoever
 * is killed.
 *
 * <p>The last task may not commit until the director allows it. Kills that are still owed when the rest is done
 * therefore have a transaction to land in, however little work there is.
 */
final class TaskQueue {

    private final Dialect dialect;
    private final String client;

    /** One worker's view of it. */
    TaskQueue(Dialect dialect, String client) {
        this.dialect = dialect;
        this.client = client;
    }

    /** Does the next task in this transaction, and says whether there was one. */
    boolean doNext(Transaction tx, Workload workload) throws SQLException, InterruptedException {
        Optional<Integer> number = dialect.takeTask(tx.connection(), client);
        if (number.isEmpty()) {
            return false;
        }
        workload.task(number.get()).run(tx);
        if (number.get() == workload.size()) {
            awaitFinishAllowed(tx.connection());
        }
        dialect.finishTask(tx.connection(), number.get());
        return true;
    }

    static void allowFinish(Connection connection) throws SQLException {
        Sql.execute(connection, "UPDATE demo_finish SET allowed = true");
    }

    /** Polls, because a server that waited on a lock for a killed client would keep that client's task. */
    private static void awaitFinishAllowed(Connection connection) throws SQLException, InterruptedException {
        while (Sql.number(connection, "SELECT count(*) FROM demo_finish WHERE allowed") == 0) {
            Thread.sleep(50);
        }
    }
}
