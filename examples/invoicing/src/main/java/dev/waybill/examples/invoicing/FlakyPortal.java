package dev.waybill.examples.invoicing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Plays a tax authority's e-invoice portal. On an invoice's first call it often answers 500, or files the invoice and
 * hangs up without an answer. It recognises a repeat only by its idempotency key.
 */
public final class FlakyPortal implements AutoCloseable {

    /** What has happened so far. */
    public record Tally(List<Integer> filed, int errors, int lostAnswers, int repeats) {}

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final Map<String, Integer> filedByKey = new HashMap<>();
    private final Set<Integer> called = new HashSet<>();
    private int errors;
    private int lostAnswers;
    private int repeats;

    public FlakyPortal() throws IOException {
        server.createContext("/invoices/", this::receive);
        server.start();
    }

    public String url() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    public synchronized Tally tally() {
        return new Tally(filedByKey.values().stream().sorted().toList(), errors, lostAnswers, repeats);
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private synchronized void receive(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
            String key = exchange.getRequestHeaders().getFirst("Idempotency-Key");
            String number = exchange.getRequestURI().getPath().substring("/invoices/".length());
            if (key == null || !number.matches("[0-9]{1,9}")) {
                exchange.sendResponseHeaders(400, -1);
                return;
            }
            int invoice = Integer.parseInt(number);
            boolean first = called.add(invoice);
            if (first && invoice % 4 == 1) {
                errors++;
                exchange.sendResponseHeaders(500, -1);
            } else if (filedByKey.putIfAbsent(key, invoice) != null) {
                repeats++;
                exchange.sendResponseHeaders(200, -1);
            } else if (first && invoice % 4 == 2) {
                lostAnswers++;
            } else {
                exchange.sendResponseHeaders(201, -1);
            }
        }
    }
}
