package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** {@code waybill relay} as a process of its own, with only the libraries that the command ships with. */
final class RelayChild implements AutoCloseable {

    private final Path out;
    private final Path err;
    private final Process process;

    RelayChild(Path config, Map<String, String> environment) throws IOException {
        out = Files.createTempFile(config.getParent(), "relay", ".out");
        err = Files.createTempFile(config.getParent(), "relay", ".err");
        Path classes = Path.of(
                Main.class.getProtectionDomain().getCodeSource().getLocation().getPath());
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                classes + ":" + Files.readString(classes.resolveSibling("classpath")),
                Main.class.getName(),
                "relay",
                "--config",
                config.toString());
        command.environment().keySet().removeIf(name -> name.startsWith("WAYBILL_"));
        command.environment().putAll(environment);
        process =
                command.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    }

    String log() throws IOException {
        return Files.readString(err);
    }

    void awaitLog(String text) throws IOException {
        Wait.until(() -> !process.isAlive() || log().contains(text));
        assertThat(log()).contains(text);
    }

    /** Sends SIGTERM. */
    void terminate() {
        process.destroy();
    }

    void signal(String name) throws IOException, InterruptedException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -" + name + " " + process.pid()).start();
        assertThat(kill.waitFor()).isZero();
    }

    int exitStatus() {
        Wait.until(() -> !process.isAlive());
        assertThat(out).isEmptyFile();
        return process.exitValue();
    }

    @Override
    public void close() throws IOException {
        process.destroyForcibly().onExit().join();
        System.out.print(log());
    }
}
