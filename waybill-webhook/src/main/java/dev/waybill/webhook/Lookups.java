package dev.waybill.webhook;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Finds hosts' addresses. The JDK blocks for that, so names that were slow last time get threads of their own to wait on. */
final class Lookups implements AutoCloseable {

    private static final long SLOW_NANOS = Duration.ofSeconds(2).toNanos();
    private static final int MOST_SLOW_NAMES = 10_000;

    /** As {@link InetAddress#getAllByName}. */
    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    private final Resolver resolver;
    private final Duration timeout;
    private final ExecutorService forQuick = pool(16);
    private final ExecutorService forSlow = pool(8);
    private final Set<String> slow = ConcurrentHashMap.newKeySet();

    /** One name takes one thread, however many calls ask for it. */
    private final Map<String, CompletableFuture<List<InetAddress>>> open = new ConcurrentHashMap<>();

    Lookups(Resolver resolver, Duration timeout) {
        this.resolver = resolver;
        this.timeout = timeout;
    }

    /** Empty if the name is unknown, or no thread was free in time. */
    CompletableFuture<List<InetAddress>> of(String host) {
        CompletableFuture<List<InetAddress>> own = new CompletableFuture<>();
        CompletableFuture<List<InetAddress>> earlier = open.putIfAbsent(host, own);
        if (earlier != null) {
            return earlier;
        }
        long askedAt = System.nanoTime();
        (slow.contains(host) ? forSlow : forQuick).execute(() -> {
            List<InetAddress> found = List.of();
            try {
                if (System.nanoTime() - askedAt < timeout.toNanos()) {
                    found = resolve(host);
                }
            } finally {
                open.remove(host);
                own.complete(found);
            }
        });
        return own;
    }

    @Override
    public void close() {
        forQuick.shutdownNow();
        forSlow.shutdownNow();
    }

    private List<InetAddress> resolve(String host) {
        long began = System.nanoTime();
        try {
            List<InetAddress> found = List.of(resolver.resolve(host));
            slow.remove(host);
            return found;
        } catch (UnknownHostException unknown) {
            // A quick failure leaves the mark, since the JDK remembers a slow one for a while.
            return List.of();
        } finally {
            if (System.nanoTime() - began > SLOW_NANOS && slow.size() < MOST_SLOW_NAMES) {
                slow.add(host);
            }
        }
    }

    private static ExecutorService pool(int threads) {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> {
                    Thread thread = new Thread(task, "waybill-lookup");
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }
}
