package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.cluster.Broker;
import dev.waybill.crashtest.cluster.Cluster;
import dev.waybill.crashtest.cluster.Node;
import dev.waybill.crashtest.cluster.Tally;
import dev.waybill.crashtest.workload.SharedClock;
import dev.waybill.crashtest.workload.Window;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Finds a victim for each fault, and counts those that land. */
public final class Striker {

    private static final Duration BROKER_SILENCE = Duration.ofSeconds(3);

    private static final List<Window> SHOP_WINDOWS =
            List.of(Window.AFTER_COMMIT, Window.AFTER_EFFECT, Window.AFTER_CALL, Window.AFTER_CONFIRM);

    private interface Strike {
        Optional<Blow> attempt() throws InterruptedException;
    }

    private final Cluster cluster;
    private final Tally landed = new Tally();
    private final Semaphore database = new Semaphore(1);
    private final Semaphore broker = new Semaphore(1);

    public Striker(Cluster cluster) {
        this.cluster = cluster;
    }

    /** How many of each kind have landed. */
    public Map<String, Long> landed() {
        Map<String, Long> counts = landed.snapshot();
        if (cluster.halts() > 0) {
            counts.put(Fault.HALT.label(), (long) cluster.halts());
        }
        return counts;
    }

    long total() {
        return landed().values().stream().mapToLong(Long::longValue).sum();
    }

    /**
     * Tries until the fault lands or the deadline has passed. The caller must end the blow.
     *
     * @param alone whether it is to be timed, and so strikes a node of the shop that holds a lane, where it can
     */
    Optional<Blow> strike(Fault fault, long seed, boolean alone, long deadline) throws InterruptedException {
        Random random = new Random(seed);
        while (fault != Fault.CLOCK_SKEW || cluster.canSkewClocks()) {
            Optional<Blow> blow = switch (fault) {
                case DATABASE_CRASH -> holding(database, fault, this::crashDatabase);
                case FAILOVER_ASYNC, FAILOVER_SYNC, FAILOVER_STAGED ->
                    holding(database, fault, () -> new Failover(cluster, random).strike(fault));
                case BROKER_RESTART, BROKER_RESET, BROKER_SILENCE -> holding(broker, fault, () -> strikeBroker(fault));
                default -> strikeNode(fault, random, alone);
            };
            if (blow.isPresent()) {
                return blow;
            }
            if (SharedClock.millis() > deadline) {
                break;
            }
            Thread.sleep(100);
        }
        cluster.diary().note("Missed: " + fault.label());
        return Optional.empty();
    }

    private Optional<Blow> strikeNode(Fault fault, Random random, boolean alone) throws InterruptedException {
        List<Node> candidates = cluster.nodes().stream()
                .filter(node -> suits(fault, node, alone))
                .toList();
        Node node = candidates.get(random.nextInt(candidates.size()));
        if (!node.take()) {
            return Optional.empty();
        }
        NodeFaults on = new NodeFaults(node, cluster.plan(), random);
        Window window = node.isBilling()
                ? Window.BEFORE_ACK
                : alone
                        ? Window.AFTER_EFFECT
                        : SHOP_WINDOWS.get(random.nextInt(cluster.broker().isPresent() ? 4 : 3));
        Optional<Blow> blow = switch (fault) {
            case KILL -> on.kill();
            case KILL_AFTER_COMMIT -> on.killIn(Window.AFTER_COMMIT);
            case KILL_AFTER_EFFECT -> on.killIn(Window.AFTER_EFFECT);
            case KILL_AFTER_CALL -> on.killIn(Window.AFTER_CALL);
            case KILL_AFTER_CONFIRM -> on.killIn(Window.AFTER_CONFIRM);
            case KILL_BEFORE_ACK -> on.killIn(Window.BEFORE_ACK);
            case HALT -> on.poison(cluster);
            case FREEZE -> on.freezeIn(window);
            case SILENCE -> on.silenceIn(window);
            case RESET -> on.reset();
            case CUT_COMMIT -> on.cutCommit();
            case CLOCK_SKEW -> on.skewClock();
            case ROLLING_RESTART -> on.rollingRestart();
            default -> throw new IllegalArgumentException(fault + " does not strike a node.");
        };
        return count(fault, blow, node + (fault.outlastsLeases() ? " " + window : ""), node::giveBack);
    }

    private static boolean suits(Fault fault, Node node, boolean alone) {
        return switch (fault) {
            case KILL_BEFORE_ACK -> node.isBilling();
            case KILL_AFTER_COMMIT, KILL_AFTER_CALL, KILL_AFTER_CONFIRM, HALT -> !node.isBilling();
            default -> !alone || !node.isBilling();
        };
    }

    private Optional<Blow> crashDatabase() {
        cluster.servers().forEach(DatabaseServer::crash);
        cluster.servers().forEach(DatabaseServer::start);
        cluster.databases().forEach(TestDatabase::reconnect);
        return Blow.over();
    }

    private Optional<Blow> strikeBroker(Fault fault) {
        Broker target = cluster.broker().orElseThrow();
        if (target.proxy().connections() == 0) {
            return Optional.empty();
        }
        switch (fault) {
            case BROKER_RESET -> target.proxy().reset();
            case BROKER_SILENCE -> {
                target.proxy().silence();
                // New connections work again soon. Those that were silenced stay dead.
                CompletableFuture.delayedExecutor(BROKER_SILENCE.toMillis(), TimeUnit.MILLISECONDS)
                        .execute(target.proxy()::restore);
                return Blow.lasting(cluster.plan().longerThanAnyLease(), () -> {});
            }
            default -> {
                target.stop().run();
                target.start().run();
            }
        }
        return Blow.over();
    }

    private Optional<Blow> holding(Semaphore server, Fault fault, Strike strike) throws InterruptedException {
        return server.tryAcquire() ? count(fault, strike.attempt(), "", server::release) : Optional.empty();
    }

    private Optional<Blow> count(Fault fault, Optional<Blow> outcome, String victim, Runnable free) {
        if (outcome.isEmpty()) {
            free.run();
            return outcome;
        }
        cluster.diary().note("Landed: " + fault.label() + " " + victim);
        if (fault == Fault.ROLLING_RESTART) {
            cluster.activity().add("rollingRestarts", 1);
        } else if (fault != Fault.HALT) {
            landed.add(fault.label(), 1);
        }
        Blow blow = outcome.get();
        return Optional.of(new Blow(blow.from(), blow.lasts(), () -> {
            blow.lift().run();
            free.run();
        }));
    }
}
