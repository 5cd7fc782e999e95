package dev.waybill.crashtest.cluster;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Replay;
import dev.waybill.Status;
import dev.waybill.crashtest.workload.Entry;
import dev.waybill.crashtest.workload.Route;
import dev.waybill.crashtest.workload.Services;
import dev.waybill.crashtest.workload.Tenants;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Does what a person on call might, at the worst of times. Each chore has a thread, as some wait for frozen lanes. */
public final class Operator implements AutoCloseable {

    private static final int MOST_LANES = 6;

    private final Cluster cluster;
    private final Erasures erasures;
    private final Random random;
    private final List<Operations> services = new ArrayList<>();
    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(12 + Erasures.AT_ONCE);
    private volatile boolean meddling;
    private volatile boolean mustErase;

    public Operator(Cluster cluster, Erasures erasures) {
        this.erasures = erasures;
        this.cluster = cluster;
        this.random = new Random(cluster.plan().seed());
        for (TestDatabase database : cluster.databases()) {
            Operations operations = Operations.open(database.pool(4)).as("crashtest");
            services.add(operations);
            every(1, "operatorRetries", () -> retry(operations));
            every(5, "prunedRows", () -> meddling ? operations.prune() : 0);
            every(6, "replays", () -> meddling ? replay(operations) : 0);
            every(7, "addedLanes", () -> meddling ? addLane(operations) : 0);
            if (cluster.plan().tenants()) {
                every(1, "tenantPauses", () -> pauseOrResume(operations));
            }
        }
        for (int i = 0; i < Erasures.AT_ONCE; i++) {
            every(Duration.ofMillis(300 + 200L * i), "erasure", () -> {
                if (meddling || mustErase) {
                    erasures.eraseSomebody(random);
                }
                return null;
            });
        }
        Lanes lanes = new Lanes(cluster);
        every(8, "slowMarksCleared", () -> meddling ? lanes.allowMerges() : 0);
        every(Duration.ofMillis(400), "look at the lanes", () -> {
            lanes.count();
            return null;
        });
    }

    /** Whether it also erases, prunes, replays, pauses, adds lanes and hastens merges. It always retries and resumes. */
    public void meddle(boolean on) {
        meddling = on;
    }

    /** In a short run the faults can cut every erasure short. */
    public void awaitAnErasure() {
        Wait.until(() -> {
            mustErase = erasures.haveShownNothing();
            return !mustErase;
        });
    }

    /** Whether no subscription has anything left to read, such as a replay that could still repeat an effect. */
    public boolean seesNoWork() {
        return subscriptions().allMatch(one -> one.backlog() + one.retrying() + one.waiting() + one.failed() == 0);
    }

    /** Of any one subscription. */
    public long largestBacklog() {
        return subscriptions().mapToLong(Status.Subscription::backlog).max().orElse(0);
    }

    public List<String> describe() {
        return subscriptions().map(Object::toString).toList();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }

    private Stream<Status.Subscription> subscriptions() {
        return services.stream().flatMap(operations -> operations.status().subscriptions().stream());
    }

    private long retry(Operations operations) throws IOException {
        long retried = 0;
        for (FailedEvent failed : operations.failed(Failures.all())) {
            if (failed.event().type().equals(Route.POISON.type())) {
                Files.writeString(
                        Services.antidote(cluster.folder(), failed.event().id()), "");
            }
            if (lostItsKey(operations, failed)) {
                boolean skipped = operations.skip(failed, "A failover lost it, and its subject's key.");
                cluster.activity().add("skippedWithoutKey", skipped ? 1 : 0);
            } else {
                retried += operations.retry(failed) ? 1 : 0;
            }
        }
        return retried;
    }

    /** Billing can hold an event that a failover took back along with a new key. No retry opens that. */
    private boolean lostItsKey(Operations operations, FailedEvent failed) {
        if (!failed.subscription().equals("billing") || !failed.error().contains("neither has nor has erased")) {
            return false;
        }
        String id = Entry.idOf(operations.event(failed.event().position()).orElseThrow());
        return cluster.lostInFailover().stream().anyMatch(lost -> lost.id().equals(id));
    }

    private long replay(Operations operations) {
        String name = pick(operations).name();
        boolean oneTenant = cluster.plan().tenants() && random.nextBoolean();
        Operations whose = oneTenant ? operations.forTenant(Tenants.MEDDLED_WITH) : operations;
        long positions = whose.replay(Replay.from(name, operations.now().minusSeconds(2)));
        cluster.diary().note("Replayed " + positions + " positions for " + name + (oneTenant ? ", of one tenant" : ""));
        return positions > 0 ? 1 : 0;
    }

    /** It asks what is paused, since a failover can undo a resume, and a pause that threw may have committed. */
    private long pauseOrResume(Operations operations) {
        Operations tenant = operations.forTenant(Tenants.MEDDLED_WITH);
        List<Status.Subscription> all = operations.status().subscriptions();
        if (all.stream().anyMatch(each -> !each.pausedTenants().isEmpty())) {
            tenant.resumeAll();
            cluster.diary().note("Resumed a tenant");
        } else if (meddling && random.nextBoolean()) {
            String name = all.get(random.nextInt(all.size())).name();
            tenant.pause(name);
            cluster.diary().note("Paused a tenant for " + name);
            return 1;
        }
        return 0;
    }

    private long addLane(Operations operations) {
        Status.Subscription one = pick(operations);
        // Adding a lane sets a listener's number, and one listener is to stay without.
        if (one.name().equals("external") || one.name().equals("single") || one.lanes() >= MOST_LANES) {
            return 0;
        }
        operations.addLanes(one.name(), one.lanes() + 1);
        cluster.diary().note("Added a lane to " + one.name());
        return 1;
    }

    private Status.Subscription pick(Operations operations) {
        List<Status.Subscription> all = operations.status().subscriptions();
        return all.get(random.nextInt(all.size()));
    }

    private void every(int seconds, String name, Callable<Long> chore) {
        every(Duration.ofSeconds(seconds), name, () -> {
            cluster.activity().add(name, chore.call());
            return null;
        });
    }

    private void every(Duration period, String name, Callable<?> chore) {
        Future<?> unused = threads.scheduleWithFixedDelay(
                () -> {
                    try {
                        chore.call();
                    } catch (Exception e) {
                        cluster.diary().note("The operator's " + name + " failed: " + e);
                    }
                },
                period.toMillis(),
                period.toMillis(),
                TimeUnit.MILLISECONDS);
    }
}
