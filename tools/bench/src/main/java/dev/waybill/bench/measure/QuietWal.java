package dev.waybill.bench.measure;

import dev.waybill.bench.database.Arena;
import dev.waybill.bench.database.Audit;
import dev.waybill.bench.jvm.Nodes;
import dev.waybill.bench.work.Load;
import dev.waybill.cli.CommandFailure;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;

/** Publishes one event a second, and finds what the server logs meanwhile. That includes all work in the background. */
final class QuietWal {

    /** Autovacuum comes once a minute, so by then a server with no other work has been left alone for long enough. */
    private static final int PATIENCE_SECONDS = 120;

    private final Arena arena;
    private final Nodes nodes;
    private final long began = System.nanoTime();
    private int published;

    QuietWal(Arena arena, Nodes nodes) {
        this.arena = arena;
        this.nodes = nodes;
    }

    int published() {
        return published;
    }

    /**
     * Over this many seconds in a row, after a fifth as many for the node to start. The count begins again after an
     * autovacuum, which clears up after the start and after earlier runs, and logs more than all of the events.
     */
    double bytesPerSecond(int seconds) throws SQLException, InterruptedException {
        while (published < seconds / 5) {
            passSecond();
        }
        while (published < seconds + PATIENCE_SECONDS) {
            long vacuums = arena.dialect.autovacuums(arena);
            long bytes = arena.dialect.loggedBytes(arena);
            int end = published + seconds;
            boolean undisturbed = true;
            while (undisturbed && published < end) {
                passSecond();
                undisturbed = arena.dialect.autovacuums(arena) == vacuums;
            }
            if (undisturbed) {
                return (arena.dialect.loggedBytes(arena) - bytes) / (double) seconds;
            }
        }
        throw CommandFailure.failed("Autovacuum never left the database alone for " + seconds
                + " s. Use one with no other work, or a shorter --watch.");
    }

    private void passSecond() throws SQLException, InterruptedException {
        nodes.pay(published, published + 1, Load.FLAT_OUT);
        published++;
        Audit.awaitRows(arena, nodes::posted, published);
        TimeUnit.NANOSECONDS.sleep(began + TimeUnit.SECONDS.toNanos(published) - System.nanoTime());
    }
}
