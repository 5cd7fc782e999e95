package dev.waybill.bench.jvm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.bench.worker.Reply;
import dev.waybill.bench.worker.Request;
import dev.waybill.cli.CommandFailure;
import dev.waybill.testing.ChildJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Another JVM, which answers each line of input with a marked line, and exits when its input ends. */
public final class Jvm implements AutoCloseable {

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String GONE = "";

    private final String name;
    private final Process process;
    private final PrintWriter requests;
    private final BlockingQueue<String> replies = new LinkedBlockingQueue<>();

    /** Starts it. The log gets whatever else it prints. */
    public Jvm(String name, List<String> options, String classPath, Class<?> main, PrintWriter log) throws IOException {
        this.name = name;
        process = ChildJvm.command(classPath, options, main, List.of())
                .redirectErrorStream(true)
                .start();
        requests = new PrintWriter(process.getOutputStream(), true, UTF_8);
        Thread reader = new Thread(() -> read(log), name + "-output");
        reader.setDaemon(true);
        reader.start();
    }

    /** The next marked line, without its mark. */
    public String line() {
        try {
            String line = replies.take();
            if (line.equals(GONE)) {
                replies.add(GONE);
                throw CommandFailure.failed("The JVM of " + name + " exited with status " + process.waitFor() + ".");
            }
            return line;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw CommandFailure.failed("Interrupted while waiting for " + name + ".");
        }
    }

    void send(Request request) {
        try {
            requests.println(JSON.writeValueAsString(request));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Reply reply() {
        try {
            return JSON.readValue(line(), Reply.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Its compiler may work on after a run, which the next contender would pay for. */
    void awaitIdle() throws InterruptedException {
        for (int look = 0; look < 100; look++) {
            Duration before = cpuTime();
            Thread.sleep(50);
            if (cpuTime().minus(before).toMillis() <= 10) {
                return;
            }
        }
    }

    void stop() {
        process.destroy();
        process.onExit().join();
    }

    /** It gets time to write a flight recording. */
    @Override
    public void close() {
        requests.close();
        try {
            process.waitFor(30, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            process.destroyForcibly();
        }
    }

    private Duration cpuTime() {
        return process.info().totalCpuDuration().orElse(Duration.ZERO);
    }

    private void read(PrintWriter log) {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.startsWith(Reply.MARK)) {
                    replies.add(line.substring(Reply.MARK.length()));
                } else {
                    log.println(name + ": " + line);
                }
            }
        } catch (IOException closed) {
            // The same as the end of its output.
        }
        replies.add(GONE);
    }
}
