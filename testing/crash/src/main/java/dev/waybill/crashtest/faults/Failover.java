package dev.waybill.crashtest.faults;

import dev.waybill.crashtest.check.Privacy;
import dev.waybill.crashtest.check.Records;
import dev.waybill.crashtest.cluster.Cluster;
import dev.waybill.crashtest.cluster.Life;
import dev.waybill.crashtest.cluster.Node;
import dev.waybill.crashtest.workload.SharedClock;
import dev.waybill.crashtest.workload.Window;
import dev.waybill.testing.DatabaseServer;
import dev.waybill.testing.Replica;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** One failover of the shop's database. A new replica follows it and is cut off; the primary crashes and is replaced. */
final class Failover {

    private static final Duration PATIENCE = Duration.ofSeconds(3);
    private static final int SETTLE_MILLIS = 400;

    /** No publisher's transaction stays open for this long, even on a frozen node. */
    private static final Duration LONGEST_TRANSACTION = Duration.ofMinutes(3);

    private final Cluster cluster;
    private final TestDatabase shop;
    private final Random random;

    Failover(Cluster cluster, Random random) {
        this.cluster = cluster;
        this.shop = cluster.databases().get(0);
        this.random = random;
    }

    Optional<Blow> strike(Fault fault) throws InterruptedException {
        long began = SharedClock.millis();
        try (Replica replica = shop.server().newReplica()) {
            cluster.diary().note("A replica follows, for " + fault.label());
            long replicatedUntil = SharedClock.nanos();
            replica.catchUp();
            cluster.diary().note("It has caught up.");
            if (fault == Fault.FAILOVER_SYNC) {
                replica.makeSynchronous();
                Thread.sleep(SETTLE_MILLIS);
            }
            if (fault != Fault.FAILOVER_STAGED) {
                replica.cutOff();
                Thread.sleep(200 + random.nextInt(800));
                cluster.failOverTo(replica);
            } else if (!betweenReadAndTake(replica)) {
                return Optional.empty();
            }
            Optional<Blow> blow = Blow.over();
            if (fault != Fault.FAILOVER_SYNC) {
                Privacy.Span time = new Privacy.Span(replicatedUntil, SharedClock.nanos());
                cluster.lose(whatWasLost(replica.recoverOldPrimary(), began - LONGEST_TRANSACTION.toMillis()), time);
            }
            return blow;
        } catch (IOException | SQLException e) {
            throw new IllegalStateException("The failover could not be carried out.", e);
        }
    }

    /**
     * The lanes are at rest when the replica is cut off, so they look the same on both servers. They then read events
     * that only the old primary has, and go on to take them on the new one. False if no lane got that far.
     */
    private boolean betweenReadAndTake(Replica replica) throws InterruptedException, IOException {
        List<Node> shops = takeShops();
        List<Life> lives = shops.stream().map(Node::life).toList();
        try {
            cluster.pausePublishers();
            awaitRest();
            replica.catchUp();
            replica.cutOff();
            List<CompletableFuture<Boolean>> traps = lives.stream()
                    .map(life -> life.arm(Window.BEFORE_TAKE, PATIENCE))
                    .toList();
            cluster.resumePublishers();
            // The others follow within this time, if they have work.
            Thread.sleep(SETTLE_MILLIS);
            boolean caught = traps.stream().anyMatch(CompletableFuture::join);
            if (caught) {
                cluster.failOverTo(replica);
                // New events get the lost ones' positions, for a lane that trusts its page to pass over.
                Thread.sleep(SETTLE_MILLIS);
            }
            return caught;
        } finally {
            lives.forEach(Life::release);
            shops.forEach(Node::giveBack);
        }
    }

    /** Those that no other fault keeps for long. */
    private List<Node> takeShops() throws InterruptedException {
        List<Node> taken = new ArrayList<>();
        long deadline = SharedClock.millis() + PATIENCE.toMillis();
        while (taken.size() < cluster.plan().shops() && SharedClock.millis() < deadline) {
            for (Node node : cluster.nodes()) {
                if (!node.isBilling() && node.take()) {
                    taken.add(node);
                }
            }
            Thread.sleep(20);
        }
        return taken;
    }

    private void awaitRest() throws InterruptedException {
        long deadline = SharedClock.millis() + PATIENCE.toMillis();
        long before;
        long latest = -1;
        do {
            Thread.sleep(SETTLE_MILLIS);
            before = latest;
            latest = shop.number("SELECT coalesce(max(n), 0) FROM applied");
        } while (latest != before && SharedClock.millis() < deadline);
    }

    /** Only the old primary can say what had committed there: a publisher may have died before it was told. */
    private List<Records.Published> whatWasLost(DatabaseServer old, long since) throws SQLException {
        Set<Records.Published> kept = new HashSet<>(Records.publishedSince(shop.url(), since));
        return Records.publishedSince(old.url(shop.name(), old.port()), since).stream()
                .filter(event -> !kept.contains(event))
                .toList();
    }
}
