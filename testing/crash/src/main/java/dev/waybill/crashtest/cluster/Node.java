package dev.waybill.crashtest.cluster;

import dev.waybill.crashtest.workload.NodeSettings;
import dev.waybill.crashtest.workload.Services;
import dev.waybill.testing.TcpProxy;
import java.time.Duration;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** A place for a JVM, with a proxy of its own to the database. A JVM that ends by itself is started again. */
public final class Node {

    private final NodeSettings settings;
    private final TcpProxy proxy;
    private final Cluster cluster;
    private final Random seeds;
    private final AtomicBoolean taken = new AtomicBoolean();
    private @Nullable Life life;
    private boolean closed;

    Node(NodeSettings settings, TcpProxy proxy, Cluster cluster) {
        this.settings = settings;
        this.proxy = proxy;
        this.cluster = cluster;
        this.seeds = new Random(cluster.plan().seed() ^ settings.name().hashCode());
    }

    public boolean isBilling() {
        return settings.billing();
    }

    public TcpProxy proxy() {
        return proxy;
    }

    public synchronized Life life() {
        return Objects.requireNonNull(life);
    }

    /** Reserves a running node for one fault, so that each fault that is counted had something to break. */
    public boolean take() {
        return life().isReady() && taken.compareAndSet(false, true);
    }

    public void giveBack() {
        taken.set(false);
    }

    /** Starts a new JVM in place of one that the harness has ended. */
    public synchronized void restart(Life ended, Duration skew) {
        if (ended.equals(life)) {
            start(skew, false);
        }
    }

    synchronized void start(Duration skew, boolean archive) {
        if (closed) {
            return;
        }
        Life started = new Life(cluster.jvm().command(settings, seeds.nextLong(), skew, archive), cluster.activity());
        life = started;
        started.whenReady(() -> cluster.diary().note("Ready: " + this));
        tellLoad();
        CompletableFuture<Void> unused = started.exitStatus().thenAccept(status -> {
            if (status == Services.HALTED || !started.endedOnPurpose()) {
                cluster.endedByItself(this, status);
                restart(started, Duration.ZERO);
            }
        });
    }

    synchronized void tellLoad() {
        cluster.load().forEach(life()::tell);
    }

    synchronized void close() {
        closed = true;
        if (life != null) {
            life.kill();
        }
    }

    @Override
    public String toString() {
        return settings.name();
    }
}
