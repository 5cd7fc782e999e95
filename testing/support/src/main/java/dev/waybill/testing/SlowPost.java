package dev.waybill.testing;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/** A POST to a test's server on loopback, whose body comes only as far as the test sends it. */
public final class SlowPost implements AutoCloseable {

    private static final int PATIENCE_MILLIS = 15_000;

    private final Socket socket;

    private SlowPost(int port, String path, String framing) throws IOException {
        socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(PATIENCE_MILLIS);
        send("POST " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n" + framing + "\r\n\r\n");
    }

    /** Repeats a large post that a busy machine has sent so slowly that the server hung up on it. */
    public static String answerTo(Callable<String> post) {
        List<String> answers = new ArrayList<>();
        Wait.until(() -> {
            try {
                return answers.add(post.call());
            } catch (IOException hungUp) {
                return false;
            }
        });
        return answers.get(0);
    }

    /** Declares a length, and sends none of it. */
    public static SlowPost declaring(int port, String path, long length) throws IOException {
        return new SlowPost(port, path, "Content-Length: " + length);
    }

    /** Sends one chunk, and never the last. */
    public static SlowPost chunked(int port, String path, int bytes) throws IOException {
        return new SlowPost(port, path, "Transfer-Encoding: chunked")
                .send(Integer.toHexString(bytes) + "\r\n" + "x".repeat(bytes) + "\r\n");
    }

    public SlowPost send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(US_ASCII));
        return this;
    }

    public boolean isAnswered() throws IOException {
        return socket.getInputStream().available() > 0;
    }

    /** Waits for the answer. */
    public int status() throws IOException {
        String start = new String(socket.getInputStream().readNBytes("HTTP/1.1 200".length()), US_ASCII);
        return Integer.parseInt(start.substring(start.indexOf(' ') + 1));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
