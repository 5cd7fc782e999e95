package dev.waybill.bench.single;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.cli.CommandFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.jspecify.annotations.Nullable;

/** What endpoints lead to, on loopback: a server that answers, a port that never does, and one that refuses. */
final class Customers implements AutoCloseable {

    static final int KEYS = 20_000;

    private static final int MOST_CONNECTIONS = 4096;

    private final HttpServer sound;
    private final ServerSocket hanging;
    private final Socket refusing = new Socket();
    private final int[] lastOfKey = new int[KEYS];
    private final long[] times;
    private int count;
    private @Nullable String fault;

    /** Events are numbered from 1 up to this, and keyed by their number. */
    Customers(int events) throws IOException {
        // By default the JDK's server closes all but 200 idle connections, and delays small answers.
        System.setProperty("sun.net.httpserver.maxIdleConnections", String.valueOf(MOST_CONNECTIONS));
        System.setProperty("sun.net.httpserver.nodelay", "true");
        InetAddress loopback = InetAddress.getLoopbackAddress();
        times = new long[events + 1];
        hanging = new ServerSocket(0, MOST_CONNECTIONS, loopback);
        refusing.bind(new InetSocketAddress(loopback, 0));
        sound = HttpServer.create(new InetSocketAddress(loopback, 0), MOST_CONNECTIONS);
        sound.createContext("/", exchange -> {
            try (exchange) {
                String json = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                received(Integer.parseInt(json, json.indexOf(':') + 1, json.indexOf(','), 10));
                exchange.sendResponseHeaders(204, -1);
            }
        });
        sound.start();
    }

    /** Of the dead ones, every other hangs. */
    String url(int endpoint, boolean dead) {
        int port = !dead
                ? sound.getAddress().getPort()
                : endpoint / 10 % 2 == 0 ? hanging.getLocalPort() : refusing.getLocalPort();
        return "http://127.0.0.1:" + port + "/hooks/" + endpoint;
    }

    synchronized int count() {
        return count;
    }

    synchronized long timeOf(int number) {
        return times[number];
    }

    synchronized void requireOnceAndInOrder() {
        if (fault != null) {
            throw CommandFailure.failed(fault);
        }
    }

    @Override
    public void close() throws IOException {
        sound.stop(0);
        hanging.close();
        refusing.close();
    }

    private synchronized void received(int number) {
        if (lastOfKey[number % KEYS] >= number) {
            fault = "Event " + number + " came after " + lastOfKey[number % KEYS] + " of its key.";
        }
        lastOfKey[number % KEYS] = number;
        times[number] = System.nanoTime();
        count++;
    }
}
