package dev.waybill.internal.node;

import dev.waybill.Status;
import dev.waybill.WaybillException;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.SharedThreads;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.operations.OtherDatabases;
import dev.waybill.internal.operations.TenantDatabaseWork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One tenant's database on a node. It is made ready by whoever needs it first, or else in the background until that works. It
 * follows the pauses of the node's own database before it delivers, and whenever they have changed.
 */
final class TenantDatabase {

    private static final long STATUS_KEPT_NANOS = Duration.ofSeconds(10).toNanos();

    final DataSource dataSource;

    private final Supplier<ServedDatabase> prepare;
    private final TenantDatabaseWork nodes;
    private final SharedThreads threads;
    private final Loop starter;
    private final Trouble trouble;
    private final Backoff retries = new Backoff(Duration.ofMillis(200), Duration.ofSeconds(10));

    /** Held for as long as a database takes to answer, so the state has another lock. */
    private final Object preparing = new Object();

    private volatile @Nullable ServedDatabase served;
    private volatile @Nullable Map<String, Boolean> followed;
    private volatile boolean delivers;
    private volatile boolean closed;
    private @Nullable CompletableFuture<Status> status;
    private @Nullable CompletableFuture<Status> lastFailure;
    private long statusAskedAt;
    private boolean started;

    TenantDatabase(
            String tenant,
            DataSource dataSource,
            Supplier<ServedDatabase> prepare,
            TenantDatabaseWork nodes,
            SharedThreads threads) {
        this.dataSource = dataSource;
        this.prepare = prepare;
        this.nodes = nodes;
        this.threads = threads;
        this.starter = threads.slowLoop(this::step);
        this.trouble = new Trouble("prepare the database of the tenant " + tenant);
    }

    void start() {
        starter.start();
    }

    void startDelivery() {
        delivers = true;
        starter.wake();
    }

    ServedDatabase ready() {
        ServedDatabase known = served;
        if (known != null) {
            return known;
        }
        synchronized (preparing) {
            known = served;
            if (known == null && !closed) {
                known = prepare.get();
                served = known;
                starter.wake();
            }
        }
        if (known == null || closed) {
            throw new WaybillException("This node no longer serves the tenant's database.");
        }
        return known;
    }

    /** Takes the pauses that the node's own database has now. */
    void notice(Map<String, Boolean> pauses) {
        // One that has failed keeps to its retries.
        if (!pauses.equals(followed) && trouble.problem().isEmpty()) {
            starter.wake();
        }
    }

    void followPauses() {
        followed = ready().tenantWork.follow(nodes);
    }

    List<String> problems() {
        ServedDatabase known = served;
        List<String> problems = new ArrayList<>(trouble.problem().stream().toList());
        if (known != null) {
            problems.addAll(known.jobs.problems());
        }
        return problems;
    }

    /** One reading serves all who ask for a while. Nobody waits for a database that is known to hang, or that failed last. */
    synchronized CompletableFuture<Status> status() {
        CompletableFuture<Status> reading = status;
        if (reading == null || (reading.isDone() && System.nanoTime() - statusAskedAt > STATUS_KEPT_NANOS)) {
            lastFailure = reading != null && reading.isCompletedExceptionally() ? reading : null;
            statusAskedAt = System.nanoTime();
            reading = CompletableFuture.supplyAsync(() -> ready().operations.status(), threads.inLine());
            status = reading;
        }
        if (!reading.isDone() && System.nanoTime() - statusAskedAt > OtherDatabases.PATIENCE.toNanos()) {
            return CompletableFuture.failedFuture(new WaybillException("Its database does not answer."));
        }
        return lastFailure == null || reading.isDone() ? reading : lastFailure;
    }

    /** Starts nothing more. One that is being prepared just now never starts. */
    void beginStop() {
        closed = true;
        starter.cancel();
        ServedDatabase known = served;
        if (known != null) {
            known.jobs.beginDrain();
        }
    }

    void drain(Duration timeout) {
        ServedDatabase known = served;
        if (known != null) {
            known.jobs.drain(timeout);
        }
    }

    void close() {
        ServedDatabase known = served;
        if (known != null) {
            known.close();
        }
    }

    private long step() {
        try {
            ServedDatabase database = ready();
            followPauses();
            trouble.succeeded();
            retries.reset();
            if (delivers && !started) {
                database.jobs.start();
                started = true;
            }
            return Long.MAX_VALUE;
        } catch (RuntimeException | Error e) {
            if (!closed) {
                trouble.failed(e);
            }
            return retries.next().toNanos();
        }
    }
}
