package dev.waybill.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Forwards connections from a port of the loopback address. It can delay them, and breaks them on request. */
public final class TcpProxy implements AutoCloseable {

    private final ServerSocket listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
    private final InetSocketAddress target;
    private final Duration delay;
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final AtomicLong requests = new AtomicLong();
    private volatile boolean silent;
    private volatile @Nullable Pattern leftOut;
    private volatile boolean refusing;
    private volatile @Nullable Ambush ambush;

    private record Ambush(Pattern pattern, CompletableFuture<Void> sprung) {}

    public TcpProxy(int targetPort) throws IOException {
        this(new InetSocketAddress(InetAddress.getLoopbackAddress(), targetPort), Duration.ZERO);
    }

    /** Every byte arrives so much later, each way, however many are on the way. */
    public TcpProxy(InetSocketAddress target, Duration delay) throws IOException {
        this.target = target;
        this.delay = delay;
        daemon(this::accept).start();
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** How often a client has spoken after hearing from the server: the number of round trips. */
    public long roundTrips() {
        return requests.get();
    }

    /** Requests in which this is found no longer count as round trips. */
    public void leaveOut(Pattern requests) {
        leftOut = requests;
    }

    /** Drops every byte from now on, with no reset. Connections that this hits stay dead after {@link #restore}. */
    public void silence() {
        silent = true;
        links.forEach(link -> link.silent = true);
    }

    /** Closes every connection, and each new one until {@link #restore}, as if the server had stopped. */
    public void refuse() {
        refusing = true;
        links.forEach(Link::close);
    }

    public int connections() {
        return links.size();
    }

    /** Resets every connection, and returns how many there were. New ones work. */
    public int reset() {
        List<Link> open = List.copyOf(links);
        open.forEach(Link::reset);
        return open.size();
    }

    /** Closes the connections that a silence has left dead, as TCP's keepalive does in the end. */
    public void closeSilenced() {
        links.stream().filter(link -> link.silent).forEach(Link::close);
    }

    /**
     * Resets the next connection on which this is found in a request or its reply, after the server has replied and
     * before the client hears it. Cancel the result to call that off.
     */
    public CompletableFuture<Void> cutNextReply(Pattern pattern) {
        CompletableFuture<Void> sprung = new CompletableFuture<>();
        ambush = new Ambush(pattern, sprung);
        return sprung;
    }

    public void restore() {
        silent = false;
        refusing = false;
    }

    /** Lets through the next request with this text, on the connection that the server sees at this port, and cuts off its reply. */
    public void cutReplyTo(String text, int portSeenByServer) {
        links.stream()
                .filter(link -> link.server.getLocalPort() == portSeenByServer)
                .findFirst()
                .orElseThrow()
                .cutAfter = text;
    }

    @Override
    public void close() throws IOException {
        listener.close();
        links.forEach(Link::close);
    }

    private void accept() {
        while (!listener.isClosed()) {
            try {
                Socket client = listener.accept();
                try {
                    new Link(client, new Socket(target.getAddress(), target.getPort())).start();
                } catch (IOException serverIsDown) {
                    client.close();
                }
            } catch (IOException closed) {
                return;
            }
        }
    }

    private boolean counts(byte[] request, int length) {
        Pattern pattern = leftOut;
        return pattern == null
                || !pattern.matcher(new String(request, 0, length, ISO_8859_1)).find();
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "tcp-proxy");
        thread.setDaemon(true);
        return thread;
    }

    private final class Link {
        final Socket client;
        final Socket server;
        final AtomicBoolean answered = new AtomicBoolean(true);
        volatile boolean silent;
        volatile boolean cutAtReply;
        volatile @Nullable String cutAfter;
        volatile @Nullable Ambush caughtIn;

        Link(Socket client, Socket server) {
            this.client = client;
            this.server = server;
        }

        void start() throws IOException {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            links.add(this);
            silent |= TcpProxy.this.silent;
            if (refusing) {
                close();
                return;
            }
            daemon(() -> copy(client, server, true)).start();
            daemon(() -> copy(server, client, false)).start();
        }

        void copy(Socket from, Socket to, boolean request) {
            byte[] buffer = new byte[65_536];
            // With a delay, another thread waits and writes, so that one piece's delay is not added to the next one's.
            ExecutorService later = Executors.newSingleThreadExecutor(TcpProxy::daemon);
            try {
                int length;
                while ((length = from.getInputStream().read(buffer)) >= 0 && (request || !cutAtReply)) {
                    String last = cutAfter;
                    if (request && last != null && new String(buffer, 0, length, ISO_8859_1).contains(last)) {
                        cutAtReply = true;
                    }
                    if (!silent && ambushed(buffer, length, request)) {
                        reset();
                        break;
                    }
                    if (answered.getAndSet(!request) && request && counts(buffer, length)) {
                        requests.incrementAndGet();
                    }
                    if (!silent && delay.isZero()) {
                        to.getOutputStream().write(buffer, 0, length);
                    } else if (!silent) {
                        byte[] piece = Arrays.copyOf(buffer, length);
                        long due = System.nanoTime() + delay.toNanos();
                        later.execute(() -> writeAt(due, piece, to));
                    }
                }
            } catch (IOException ignored) {
                // One side has gone, which is handled like the end of its stream.
            }
            if (!silent && delay.isZero()) {
                close();
            } else if (!silent) {
                later.execute(this::close);
            }
            later.shutdown();
        }

        void writeAt(long due, byte[] piece, Socket to) {
            while (due - System.nanoTime() > 0) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            try {
                to.getOutputStream().write(piece);
            } catch (IOException gone) {
                close();
            }
        }

        boolean ambushed(byte[] bytes, int length, boolean request) {
            Ambush set = ambush;
            if (set == null || set.sprung().isDone()) {
                return false;
            }
            if (set.pattern().matcher(new String(bytes, 0, length, ISO_8859_1)).find()) {
                caughtIn = set;
            }
            return !request && set.equals(caughtIn) && set.sprung().complete(null);
        }

        void reset() {
            try {
                client.setSoLinger(true, 0);
                server.setSoLinger(true, 0);
            } catch (IOException ignored) {
                // One side is closed already.
            }
            close();
        }

        void close() {
            links.remove(this);
            try (client;
                    server) {
                silent = true;
            } catch (IOException ignored) {
                // They are closed either way.
            }
        }
    }
}
