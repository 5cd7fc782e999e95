package dev.waybill.webhook;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Finds hosts' addresses. The JDK blocks for that, so failing endpoints get threads of their own to wait on. */
final class Lookups implements AutoCloseable {

    /** As {@link InetAddress#getAllByName}. */
    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    private record Question(String host, boolean failing) {}

    private final Resolver resolver;
    private final ExecutorService forSound = pool(16);
    private final ExecutorService forFailing = pool(8);

    /** One slow name takes one thread, however many calls ask for it. */
    private final Map<Question, CompletableFuture<List<InetAddress>>> open = new ConcurrentHashMap<>();

    Lookups(Resolver resolver) {
        this.resolver = resolver;
    }

    /** Empty if the name is unknown. */
    CompletableFuture<List<InetAddress>> of(String host, boolean failing) {
        Question question = new Question(host, failing);
        CompletableFuture<List<InetAddress>> own = new CompletableFuture<>();
        CompletableFuture<List<InetAddress>> earlier = open.putIfAbsent(question, own);
        if (earlier != null) {
            return earlier;
        }
        (failing ? forFailing : forSound).execute(() -> {
            List<InetAddress> found = List.of();
            try {
                found = List.of(resolver.resolve(host));
            } catch (UnknownHostException unknown) {
                // The caller says so.
            } finally {
                open.remove(question);
                own.complete(found);
            }
        });
        return own;
    }

    @Override
    public void close() {
        forSound.shutdownNow();
        forFailing.shutdownNow();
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
