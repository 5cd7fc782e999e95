package dev.waybill.bench.database;

import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.DriverLogin;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Puts the database at a distance: every byte arrives a millisecond late, each way, however many are on the way. */
public final class DelayProxy implements AutoCloseable {

    private static final Duration DELAY = Duration.ofMillis(1);
    private static final Pattern ONE_HOST =
            Pattern.compile("(jdbc:\\w+://)(\\[[^]]+]|[^/:,?]+)(?::(\\d+))?(/.*)", Pattern.DOTALL);

    private final ServerSocket listener;
    private final DriverLogin login;

    public DelayProxy(Server server) throws IOException {
        DriverLogin direct = server.login();
        Matcher url = ONE_HOST.matcher(direct.url());
        if (!url.matches()) {
            throw CommandFailure.usage("The distant measures need a URL with one host, as //HOST:PORT/NAME.");
        }
        int usualPort = server.isPostgres() ? 5432 : 3306;
        int port = url.group(3) == null ? usualPort : Integer.parseInt(url.group(3));
        listener = new ServerSocket(0, 100, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
        login = new DriverLogin(
                url.group(1) + "127.0.0.1:" + listener.getLocalPort() + url.group(4), direct.user(), direct.password());
        daemon(() -> accept(url.group(2), port)).start();
    }

    /** The database, through this. */
    public DriverLogin login() {
        return login;
    }

    /** Connections last until one of their ends closes. */
    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void accept(String host, int port) {
        while (!listener.isClosed()) {
            try {
                join(listener.accept(), host, port);
            } catch (IOException closedOrRefused) {
                // The client hears of it as its connection closes.
            }
        }
    }

    private static void join(Socket client, String host, int port) throws IOException {
        try {
            Socket server = new Socket(host, port);
            daemon(() -> copy(client, server)).start();
            daemon(() -> copy(server, client)).start();
        } catch (IOException e) {
            close(client);
            throw e;
        }
    }

    /** Another thread waits and writes, so that one piece's delay is not added to the next one's. */
    private static void copy(Socket from, Socket to) {
        ExecutorService later = Executors.newSingleThreadExecutor(DelayProxy::daemon);
        byte[] buffer = new byte[65_536];
        try {
            to.setTcpNoDelay(true);
            int length;
            while ((length = from.getInputStream().read(buffer)) >= 0) {
                byte[] piece = Arrays.copyOf(buffer, length);
                long due = System.nanoTime() + DELAY.toNanos();
                later.execute(() -> write(piece, due, to));
            }
        } catch (IOException gone) {
            // Handled like the end of the stream.
        }
        later.execute(() -> close(to));
        later.shutdown();
    }

    private static void write(byte[] piece, long due, Socket to) {
        while (due - System.nanoTime() > 0) {
            LockSupport.parkNanos(due - System.nanoTime());
        }
        try {
            to.getOutputStream().write(piece);
        } catch (IOException gone) {
            close(to);
        }
    }

    private static void close(Socket socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // It is closed either way.
        }
    }

    private static Thread daemon(Runnable task) {
        Thread thread = new Thread(task, "delay-proxy");
        thread.setDaemon(true);
        return thread;
    }
}
