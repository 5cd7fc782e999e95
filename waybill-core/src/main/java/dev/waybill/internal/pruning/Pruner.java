package dev.waybill.internal.pruning;

import dev.waybill.WaybillException;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.PruneStore;
import dev.waybill.internal.store.PruneStore.Batch;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Walks the log and the claims in batches, with a connection for each, so that it never keeps others waiting long. */
public final class Pruner {

    private static final int BATCH = 2000;

    /** What to do between two batches. */
    interface Pace {

        /** False to stop. The last batch took so long, or did nothing because another node has the lock. */
        boolean goOn(long tookNanos, boolean lockTaken) throws InterruptedException;
    }

    private interface Step<P> {
        Optional<Batch<P>> take(Connection connection, @Nullable P from) throws SQLException;
    }

    private final PruneStore store;
    private final Connections connections;
    private final Pace pace;
    private @Nullable Instant claimsReached;
    private long removed;

    Pruner(PruneStore store, Connections connections, Pace pace) {
        this.store = store;
        this.connections = connections;
        this.pace = pace;
    }

    /** Prunes all that may go, at full speed, and returns how many rows that was. */
    public static long now(PruneStore store, Connections connections) {
        Pruner pruner = new Pruner(store, connections, (took, lockTaken) -> {
            TimeUnit.MILLISECONDS.sleep(lockTaken ? 10 : 0);
            return true;
        });
        try {
            pruner.prune(true);
            return pruner.removed;
        } catch (SQLException e) {
            throw new WaybillException("Pruning failed: " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WaybillException("Pruning was interrupted.", e);
        }
    }

    /** From the start, it also finds rows that were still needed when an earlier walk passed them. */
    void prune(boolean fromStart) throws SQLException, InterruptedException {
        this.<Long>walk(fromStart ? Long.valueOf(0) : null, (connection, after) -> store.log(connection, after, BATCH));
        claimsReached =
                walk(fromStart ? null : claimsReached, (connection, from) -> store.claims(connection, from, BATCH));
        if (fromStart) {
            this.<Long>walk(null, (connection, from) -> {
                int rows = store.dropped(connection, BATCH);
                return Optional.of(new Batch<>(rows, from, rows == BATCH));
            });
            this.<Long>walk(null, (connection, from) -> {
                int rows = store.stale(connection, BATCH);
                return Optional.of(new Batch<>(rows, from, rows == BATCH));
            });
            this.<Long>walk(null, (connection, from) -> Optional.of(store.indexEntries(connection, BATCH)));
        }
    }

    private <P> @Nullable P walk(@Nullable P start, Step<P> step) throws SQLException, InterruptedException {
        P reached = start;
        while (true) {
            long began = System.nanoTime();
            Batch<P> batch;
            try (Session session = connections.open(Connections.PATIENCE)) {
                batch = step.take(session.connection(), reached).orElse(null);
            }
            if (batch != null) {
                removed += batch.removed();
                reached = batch.reached() == null ? reached : batch.reached();
            }
            if ((batch != null && !batch.more()) || !pace.goOn(System.nanoTime() - began, batch == null)) {
                return reached;
            }
        }
    }
}
