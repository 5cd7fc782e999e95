package dev.waybill.demo;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Starting this program's child processes, and the tie that ends them with it. */
final class Jvm {

    private Jvm() {}

    static String classPath() {
        return System.getProperty("java.class.path");
    }

    /** Tuned to start quickly, and to leave no file behind when it is killed. */
    static List<String> command(String classPath, List<String> options, Class<?> main) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData", "-Xmx256m"));
        command.addAll(options);
        command.addAll(List.of("-cp", classPath, main.getName()));
        return command;
    }

    /** In a child: completes when the parent closes the pipe, or dies. */
    static CompletableFuture<Void> dismissal() {
        CompletableFuture<Void> dismissed = new CompletableFuture<>();
        inBackground(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                System.err.println("Lost the pipe from the parent process: " + e);
            }
            dismissed.complete(null);
        });
        return dismissed;
    }

    static Thread inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }
}
