package dev.waybill.internal.pruning;

import dev.waybill.WaybillException;
import dev.waybill.internal.background.BatchSize;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.store.PruneStore.Batch;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TenantFilter;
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
        Optional<Batch<P>> take(Connection connection, @Nullable P from, int limit) throws SQLException;
    }

    private final Store store;
    private final Connections connections;
    private final Pace pace;
    // Each table has its own, since their rows differ in cost.
    private final BatchSize logSize = new BatchSize(BATCH);
    private final BatchSize claimsSize = new BatchSize(BATCH);
    private final BatchSize requestsSize = new BatchSize(BATCH);
    private final BatchSize droppedSize = new BatchSize(BATCH);
    private final BatchSize staleSize = new BatchSize(BATCH);
    private final BatchSize indexSize = new BatchSize(BATCH);
    private final BatchSize positionsSize = new BatchSize(BATCH);
    private final BatchSize deliveriesSize = new BatchSize(BATCH);
    private final BatchSize queuesSize = new BatchSize(BATCH);
    private @Nullable Instant claimsReached;
    private long removed;

    Pruner(Store store, Connections connections, Pace pace) {
        this.store = store;
        this.connections = connections;
        this.pace = pace;
    }

    /** Prunes all that may go, at full speed, and returns how many rows that was. */
    public static long now(Store store, Connections connections) {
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
        this.<Long>walk(logSize, fromStart ? Long.valueOf(0) : null, store.pruning()::log);
        claimsReached = this.<Instant>walk(claimsSize, fromStart ? null : claimsReached, store.pruning()::claims);
        this.<Long>walk(
                deliveriesSize,
                null,
                (connection, from, limit) -> Optional.of(store.deliveryLog().prune(connection, from, limit)));
        if (fromStart) {
            this.<Long>walk(
                    queuesSize,
                    null,
                    (connection, from, limit) -> counted(store.endpointQueues().prune(connection, limit), limit));
            this.<Long>walk(
                    requestsSize,
                    null,
                    (connection, from, limit) -> counted(store.requests().prune(connection, limit), limit));
            this.<Long>walk(
                    droppedSize,
                    null,
                    (connection, from, limit) ->
                            counted(store.failures(TenantFilter.ALL).pruneDropped(connection, limit), limit));
            this.<Long>walk(
                    staleSize,
                    null,
                    (connection, from, limit) -> counted(store.stale().prune(connection, limit), limit));
            this.<Long>walk(
                    positionsSize,
                    null,
                    (connection, from, limit) -> counted(store.tenantPositions().prune(connection, limit), limit));
            this.<Long>walk(
                    indexSize,
                    null,
                    (connection, from, limit) -> Optional.of(store.pruning().indexEntries(connection, limit)));
        }
    }

    private static Optional<Batch<Long>> counted(int rows, int limit) {
        return Optional.of(new Batch<>(rows, null, rows >= limit));
    }

    private <P> @Nullable P walk(BatchSize size, @Nullable P start, Step<P> step)
            throws SQLException, InterruptedException {
        P reached = start;
        while (true) {
            long began = System.nanoTime();
            P from = reached;
            Batch<P> batch;
            try (RetryingSession session = new RetryingSession(connections, Connections.PATIENCE)) {
                batch = session.run(size, connection -> step.take(connection, from, size.get()))
                        .orElse(null);
            }
            if (batch != null) {
                size.succeeded();
                removed += batch.removed();
                reached = batch.reached() == null ? reached : batch.reached();
            }
            if ((batch != null && !batch.more()) || !pace.goOn(System.nanoTime() - began, batch == null)) {
                return reached;
            }
        }
    }
}
