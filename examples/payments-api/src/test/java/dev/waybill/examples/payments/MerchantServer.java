package dev.waybill.examples.payments;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A merchant's own server. It answers webhooks at {@code /hooks} with 200, or with the last body sent to {@code /status}. */
final class MerchantServer implements AutoCloseable {

    record Call(Map<String, List<String>> headers, String body) {
        String type() {
            return headers.get("ce-type").get(0);
        }
    }

    final AtomicInteger status = new AtomicInteger(200);
    private final HttpServer server;

    MerchantServer(int port, Consumer<Call> calls) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            if (exchange.getRequestURI().getPath().equals("/status")) {
                status.set(Integer.parseInt(body));
            } else {
                calls.accept(new Call(exchange.getRequestHeaders(), body));
            }
            exchange.sendResponseHeaders(status.get(), -1);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hooks";
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
