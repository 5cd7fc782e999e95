package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.Plan;
import dev.waybill.crashtest.cluster.Cluster;
import dev.waybill.crashtest.cluster.Life;
import dev.waybill.crashtest.cluster.Node;
import dev.waybill.crashtest.workload.SharedClock;
import dev.waybill.crashtest.workload.Window;
import java.time.Duration;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** The faults that strike one node. Each gives nothing if it did not land. */
final class NodeFaults {

    /** PostgreSQL's reply to a commit, and MySQL's requests for one. A lane's commit there ends its procedure. */
    private static final Pattern COMMIT =
            Pattern.compile("(?i)\\bcommit(\\x00|$)|waybill_settle`?\\(.*(1|true)\\)$|waybill_settle_and_take");

    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration SKEW = Duration.ofMinutes(45);

    private final Node node;
    private final Life life;
    private final Duration lease;
    private final Random random;

    NodeFaults(Node node, Plan plan, Random random) {
        this.node = node;
        this.life = node.life();
        // Also longer than the session that Kafka gives a group's member unless told otherwise, which is 45 s.
        boolean member = node.isBilling() && plan.broker() == Plan.Transport.KAFKA;
        this.lease = plan.longerThanAnyLease().multipliedBy(member ? 4 : 3).dividedBy(3);
        this.random = random;
    }

    Optional<Blow> kill() {
        return life.kill() ? Blow.lasting(Duration.ZERO, () -> node.restart(life, Duration.ZERO)) : Optional.empty();
    }

    Optional<Blow> killIn(Window window) {
        return life.trap(window, PATIENCE) ? kill() : Optional.empty();
    }

    Optional<Blow> freezeIn(Window window) {
        if (!life.trap(window, PATIENCE) || !life.signal("STOP")) {
            return Optional.empty();
        }
        life.release();
        return Blow.lasting(lease, () -> life.signal("CONT"));
    }

    Optional<Blow> silenceIn(Window window) {
        if (!life.trap(window, PATIENCE)) {
            return Optional.empty();
        }
        node.proxy().silence();
        life.release();
        return Blow.lasting(lease, node.proxy()::restore);
    }

    Optional<Blow> reset() {
        return node.proxy().reset() > 0 ? Blow.over() : Optional.empty();
    }

    Optional<Blow> cutCommit() throws InterruptedException {
        CompletableFuture<Void> cut = node.proxy().cutNextReply(COMMIT);
        try {
            cut.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException | ExecutionException idle) {
            cut.cancel(false);
        }
        return cut.isCancelled() ? Optional.empty() : Blow.over();
    }

    /** The node comes back with its clock set, and counts only if it then tells the wrong time. */
    Optional<Blow> skewClock() throws InterruptedException {
        restart(random.nextBoolean() ? SKEW : SKEW.negated());
        return node.life().clockSkew().abs().compareTo(SKEW.dividedBy(2)) > 0 ? Blow.over() : Optional.empty();
    }

    Optional<Blow> rollingRestart() throws InterruptedException {
        long from = SharedClock.millis();
        return restart(Duration.ZERO) ? Optional.of(new Blow(from, Duration.ZERO, () -> {})) : Optional.empty();
    }

    /** It lands when it halts a node, which may be another. */
    Optional<Blow> poison(Cluster cluster) throws InterruptedException {
        int before = cluster.halts();
        life.tell("poison");
        return soon(() -> cluster.halts() > before, Duration.ofSeconds(10)) ? Blow.over() : Optional.empty();
    }

    private boolean restart(Duration skew) throws InterruptedException {
        boolean closed = life.stop();
        node.restart(life, skew);
        soon(() -> node.life().isReady(), Duration.ofSeconds(30));
        return closed;
    }

    private static boolean soon(BooleanSupplier condition, Duration patience) throws InterruptedException {
        long deadline = SharedClock.millis() + patience.toMillis();
        while (!condition.getAsBoolean() && SharedClock.millis() < deadline) {
            Thread.sleep(20);
        }
        return condition.getAsBoolean();
    }
}
