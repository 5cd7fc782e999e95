package dev.waybill.bench.database;

import dev.waybill.bench.work.Job;
import dev.waybill.bench.work.Journal;
import dev.waybill.bench.work.Load;
import dev.waybill.cli.CommandFailure;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.LongSupplier;

/** Checks a run's effects in the database, so that no contender gets a figure for work that it did not do. */
public final class Audit {

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private Audit() {}

    /** Waits for the listeners' calls first, since counting rows would take CPU from the run. */
    public static void awaitRows(Arena arena, LongSupplier calls, long rows) throws SQLException, InterruptedException {
        await(calls::getAsLong, rows);
        await(() -> rows(arena), rows);
    }

    public static long rows(Arena arena) throws SQLException {
        return (long) arena.number("SELECT count(*) FROM journal");
    }

    public interface Progress {
        long soFar() throws SQLException;
    }

    public static void await(Progress progress, long goal) throws SQLException, InterruptedException {
        long before = -1;
        long deadline = 0;
        for (long done = progress.soFar(); done < goal; done = progress.soFar()) {
            if (done != before) {
                before = done;
                deadline = System.nanoTime() + PATIENCE.toNanos();
            } else if (System.nanoTime() - deadline > 0) {
                throw CommandFailure.failed("Delivery stopped at " + done + " of " + goal + " effects.");
            }
            Thread.sleep(50);
        }
    }

    /** Call it once the contender has stopped, so that a late repeat shows. */
    public static void require(Arena arena, Job job, int events, boolean inOrder) throws SQLException {
        long rows = (long) events * job.subscriptions();
        long found = rows(arena);
        long distinct = (long) arena.number(
                "SELECT count(*) FROM (SELECT DISTINCT listener, id FROM journal WHERE id >= 0 AND id < %s) effects"
                        .formatted(events));
        if (found != rows || distinct != rows) {
            throw CommandFailure.failed("The journal does not hold each of the " + rows + " effects once: "
                    + (rows - distinct) + " missing, " + (found - distinct) + " too many.");
        }
        if (inOrder) {
            requireOrder(arena, job.shape().keys());
        }
        if (job.contended()) {
            requireBalances(arena, events);
        }
    }

    /** Of one key's payments, those that one thread made were committed in the order of their ids. */
    private static void requireOrder(Arena arena, int keys) throws SQLException {
        long overtaken = (long) arena.number("""
                SELECT count(*) FROM (
                    SELECT id, lag(id) OVER (PARTITION BY listener, id %% %s, id %% %s ORDER BY place) AS previous
                    FROM journal
                ) neighbours WHERE previous > id""".formatted(keys, Load.THREADS));
        if (overtaken > 0) {
            throw CommandFailure.failed("The journal has " + overtaken + " effects out of their key's order.");
        }
    }

    private static void requireBalances(Arena arena, int events) throws SQLException {
        long[] expected = new long[Journal.BALANCES];
        for (int id = 0; id < events; id++) {
            expected[Journal.payer(id)] -= id;
            expected[Journal.payee(id)] += id;
        }
        arena.pairs("SELECT account, amount FROM balance").forEach((account, amount) -> {
            long right = expected[Integer.parseInt(account)];
            if (Long.parseLong(amount) != right) {
                throw CommandFailure.failed("Balance " + account + " is " + amount + ", and should be " + right + ".");
            }
        });
    }
}
