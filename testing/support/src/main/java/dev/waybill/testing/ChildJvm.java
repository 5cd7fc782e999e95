package dev.waybill.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM on the test's class path that can be killed or frozen. Those who need other pipes take only its command. */
public final class ChildJvm implements AutoCloseable {

    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final Path output = Files.createTempFile("waybill-child-", ".log");
    private final Process process;

    public ChildJvm(List<String> options, Class<?> main, String... arguments) throws IOException {
        process = shortLived(System.getProperty("java.class.path"), options, main, List.of(arguments))
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
    }

    /** The command for a JVM like this one. Its options come last, and so may replace the class path. */
    public static ProcessBuilder command(
            String classPath, List<String> options, Class<?> main, List<String> arguments) {
        List<String> command = new ArrayList<>(List.of(JAVA, "-cp", classPath));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(arguments);
        return new ProcessBuilder(command);
    }

    /** With little compiling and no verifying, which would cost it more than it gains. */
    public static ProcessBuilder shortLived(
            String classPath, List<String> options, Class<?> main, List<String> arguments) {
        List<String> all = new ArrayList<>(List.of(
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:Tier3InvocationThreshold=1000",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:-BytecodeVerificationRemote"));
        all.addAll(options);
        return command(classPath, all, main, arguments);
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
        Programs.signal(process, "STOP");
    }

    public void thaw() {
        Programs.signal(process, "CONT");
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
}
