package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.net.httpserver.Headers;
import dev.waybill.testing.SelfSigned;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import javax.net.ssl.SSLServerSocket;

/** A server on a bare socket, so that it can answer as no proper one would. It serves one connection at a time. */
final class Endpoint implements AutoCloseable {

    final List<Request> requests = new CopyOnWriteArrayList<>();

    /** How many connections have ended. */
    final AtomicInteger hangUps = new AtomicInteger();

    private final ServerSocket listener;
    private volatile Script script = out -> write(out, "HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n");

    record Request(String line, Headers headers, String body) {}

    interface Script {
        void answer(OutputStream out) throws IOException;
    }

    private Endpoint(ServerSocket listener) {
        this.listener = listener;
        Thread thread = new Thread(this::serve, "endpoint");
        thread.setDaemon(true);
        thread.start();
    }

    static Endpoint plain() throws IOException {
        return new Endpoint(new ServerSocket(0, 10, InetAddress.getLoopbackAddress()));
    }

    static Endpoint secure(boolean wantsCertificate) throws IOException, GeneralSecurityException {
        SSLServerSocket listener = (SSLServerSocket) SelfSigned.shared()
                .context()
                .getServerSocketFactory()
                .createServerSocket(0, 10, InetAddress.getLoopbackAddress());
        listener.setNeedClientAuth(wantsCertificate);
        return new Endpoint(listener);
    }

    static void write(OutputStream out, String text) throws IOException {
        out.write(text.getBytes(ISO_8859_1));
        out.flush();
    }

    String origin() {
        return (listener instanceof SSLServerSocket ? "https" : "http") + "://127.0.0.1:" + listener.getLocalPort();
    }

    Webhook webhook(String path) {
        return Webhook.to(origin() + path).secret(Sample.SECRET);
    }

    /** After the script, the connection stays open until the client closes it. */
    void runs(Script script) {
        this.script = script;
    }

    void answers(int status, String headerLine, String body) {
        runs(out -> write(
                out,
                "HTTP/1.1 " + status + " X\r\nConnection: close\r\n" + (headerLine.isEmpty() ? "" : headerLine + "\r\n")
                        + "Content-Length: " + body.length() + "\r\n\r\n" + body));
    }

    Request last() {
        return requests.get(requests.size() - 1);
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serve() {
        while (!listener.isClosed()) {
            try (Socket socket = listener.accept()) {
                converse(socket);
            } catch (IOException ignored) {
                // The client has gone, or the test is over.
            }
            hangUps.incrementAndGet();
        }
    }

    private void converse(Socket socket) throws IOException {
        BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
        for (String first = in.readLine(); first != null; first = in.readLine()) {
            Headers headers = new Headers();
            for (String line = in.readLine(); line != null && !line.isEmpty(); line = in.readLine()) {
                String[] halves = line.split(":", 2);
                headers.add(halves[0], halves[1].strip());
            }
            StringBuilder body = new StringBuilder();
            for (int left = Integer.parseInt(headers.getFirst("Content-Length")); left > 0; left--) {
                body.append((char) in.read());
            }
            requests.add(new Request(first, headers, body.toString()));
            script.answer(socket.getOutputStream());
        }
    }
}
