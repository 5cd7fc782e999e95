package dev.waybill.crashtest.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.crashtest.workload.Window;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** One run of a node's JVM, from its start to its end. */
public final class Life {

    private final Process process;
    private final PrintStream orders;
    private final CompletableFuture<Duration> clockSkew = new CompletableFuture<>();
    private volatile CompletableFuture<Boolean> trapped = new CompletableFuture<>();
    private volatile boolean endedOnPurpose;

    Life(ProcessBuilder command, Tally activity) {
        try {
            process = command.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        orders = new PrintStream(process.getOutputStream(), true, UTF_8);
        Thread listener = new Thread(() -> listen(activity), "node-output");
        listener.setDaemon(true);
        listener.start();
    }

    void whenReady(Runnable action) {
        CompletableFuture<Void> unused = clockSkew.thenRun(action);
    }

    public boolean isReady() {
        return clockSkew.isDone() && process.isAlive();
    }

    /** How far its wall clock was from the harness's when it became ready, or zero before that. */
    public Duration clockSkew() {
        return clockSkew.getNow(Duration.ZERO);
    }

    public void tell(String order) {
        orders.println(order);
    }

    /** True once one of its threads has stopped in the window. It stays there until {@link #release}. */
    public boolean trap(Window window, Duration patience) {
        boolean caught = arm(window, patience).join();
        if (!caught) {
            release();
        }
        return caught;
    }

    /** As {@link #trap}, without waiting. The caller must release it either way. */
    public CompletableFuture<Boolean> arm(Window window, Duration patience) {
        trapped = new CompletableFuture<Boolean>().completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS);
        tell("arm " + window);
        return trapped;
    }

    public void release() {
        tell("release");
    }

    /** Sends SIGKILL. False if it was dead already. */
    public boolean kill() {
        boolean alive = process.isAlive();
        endedOnPurpose |= alive;
        return process.destroyForcibly().onExit().join().exitValue() == 128 + 9 && alive;
    }

    /** False if there was no process to get the signal. */
    public boolean signal(String name) {
        try {
            return process.isAlive()
                    && new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid())
                                    .start()
                                    .onExit()
                                    .join()
                                    .exitValue()
                            == 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has it close in good order. False if it did not. */
    public boolean stop() throws InterruptedException {
        endedOnPurpose = true;
        orders.close();
        boolean closed = process.waitFor(60, TimeUnit.SECONDS) && process.exitValue() == 0;
        kill();
        return closed;
    }

    boolean endedOnPurpose() {
        return endedOnPurpose;
    }

    CompletableFuture<Integer> exitStatus() {
        return process.onExit().thenApply(Process::exitValue);
    }

    private void listen(Tally activity) {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] word = line.split(" ", -1);
                switch (word[0]) {
                    case "ready" ->
                        clockSkew.complete(Duration.ofMillis(Long.parseLong(word[1]) - System.currentTimeMillis()));
                    case "at" -> trapped.complete(true);
                    case "did" -> activity.add(word[1], 1);
                    default -> {}
                }
            }
        } catch (IOException killed) {
            // Killing a process closes its streams.
        }
        trapped.complete(false);
    }
}
