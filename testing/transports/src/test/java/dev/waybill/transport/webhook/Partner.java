package dev.waybill.transport.webhook;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/** An HTTP server on the loopback address. It handles one request at a time. */
final class Partner implements AutoCloseable {

    static final String SECRET = "whsec_cGFydG5lci1wYXJ0bmVyLXBhcnRuZXI=";

    private final HttpHandler handler;
    private final int port;
    private HttpServer server;

    Partner(HttpHandler handler) throws IOException {
        this.handler = handler;
        listen(0);
        port = server.getAddress().getPort();
    }

    String url() {
        return "http://127.0.0.1:" + port;
    }

    void reopen() throws IOException {
        listen(port);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void listen(int at) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), at), 100);
        server.createContext("/", exchange -> {
            try (exchange) {
                handler.handle(exchange);
            }
        });
        server.start();
    }
}
