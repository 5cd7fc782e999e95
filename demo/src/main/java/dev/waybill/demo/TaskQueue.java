package dev.waybill.demo;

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

    private TaskQueue() {}

    static void create(Connection connection, int size) throws SQLException {
        Sql.execute(connection, """
                CREATE TABLE demo_task (number integer PRIMARY KEY);
                CREATE TABLE demo_finish (allowed boolean NOT NULL);
                INSERT INTO demo_finish VALUES (false);
                INSERT INTO demo_task SELECT generate_series(1,\s""" + size + ")");
    }

    static Optional<Integer> take(Connection connection) throws SQLException {
        return Sql.texts(connection, """
                DELETE FROM demo_task
                WHERE number = (SELECT number FROM demo_task ORDER BY number LIMIT 1 FOR UPDATE SKIP LOCKED)
                RETURNING number""").stream().map(Integer::valueOf).findFirst();
    }

    static void allowFinish(Connection connection) throws SQLException {
        Sql.execute(connection, "UPDATE demo_finish SET allowed = true");
    }

    /** Polls, because a server that waited on a lock for a killed client would keep that client's task. */
    static void awaitFinishAllowed(Connection connection) throws SQLException, InterruptedException {
        while (Sql.number(connection, "SELECT count(*) FROM demo_finish WHERE allowed") == 0) {
            Thread.sleep(50);
        }
    }
}
