package dev.waybill.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM on the test's class path that can be killed or frozen. */
public final class ChildJvm implements AutoCloseable {

    private final Path output = Files.createTempFile("waybill-child-", ".log");
    private final Process process;

    public ChildJvm(List<String> options, Class<?> main, String... arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-XX:TieredStopAtLevel=1", "-cp", System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(List.of(arguments));
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    public String output() throws IOException {
        return Files.readString(output);
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    public int exitStatus() {
        Wait.until(() -> !process.isAlive());
        return process.exitValue();
    }

    public void freeze() {
        signal("STOP");
    }

    public void thaw() {
        signal("CONT");
    }

    /** Sends SIGKILL, and waits for the process to go. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() throws IOException {
        kill();
        System.out.print(output());
        Files.delete(output);
    }

    private void signal(String name) {
        Programs.run(new ProcessBuilder("sh", "-c", "kill -s " + name + " " + process.pid()));
    }
}
