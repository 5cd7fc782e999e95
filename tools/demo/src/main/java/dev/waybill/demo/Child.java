package dev.waybill.demo;

import dev.waybill.cli.ErrorLine;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A child process. It prints a line for its parent once it is ready, and another if it has to give up. */
final class Child {

    static final String READY = "ready ";
    static final String GIVING_UP = "giving up ";

    private final Process process;
    private final Thread reader;
    private final CompletableFuture<Optional<String>> ready = new CompletableFuture<>();
    private volatile String lastWords = "";

    Child(ProcessBuilder command) throws IOException {
        process = command.redirectErrorStream(true).start();
        reader = Jvm.inBackground(this::read);
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    boolean isReady() {
        return ready.getNow(Optional.empty()).isPresent();
    }

    /** The rest of the line that said so, or nothing if the child died or took too long. */
    Optional<String> awaitReady(Duration deadline) {
        return ready.completeOnTimeout(Optional.empty(), deadline.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }

    /** Why a child that should be running is not. */
    String lastWords() throws InterruptedException {
        reader.join(1000);
        return lastWords.isEmpty() ? "it gave no reason" : ErrorLine.of(lastWords);
    }

    /** Sends SIGKILL, and waits for the process to go. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Asks the child to finish. */
    void dismiss() {
        try {
            process.getOutputStream().close();
        } catch (IOException e) {
            kill();
        }
    }

    /** Waits for a dismissed child, and kills one that takes too long. */
    void awaitExit(Duration deadline) {
        process.onExit()
                .completeOnTimeout(process, deadline.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        kill();
    }

    private void read() {
        try (BufferedReader output = process.inputReader()) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                if (line.startsWith(READY)) {
                    ready.complete(Optional.of(line.substring(READY.length())));
                } else if (line.startsWith(GIVING_UP)) {
                    lastWords = line.substring(GIVING_UP.length());
                } else if (lastWords.isEmpty() && line.matches("Error.*|Exception in thread.*")) {
                    lastWords = line;
                }
            }
        } catch (IOException e) {
            // Killing a process closes its pipes under their reader.
        } finally {
            ready.complete(Optional.empty());
        }
    }
}
