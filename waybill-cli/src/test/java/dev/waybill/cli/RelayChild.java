package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Programs;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code waybill relay} as a process of its own, with only the libraries that the command ships with. */
final class RelayChild implements AutoCloseable {

    private final Path out;
    private final Path err;
    private final Process process;

    RelayChild(Path config, Map<String, String> environment) throws IOException {
        this(config.getParent(), environment, "relay", "--config", config.toString());
    }

    /** Another command that runs until it is stopped. */
    RelayChild(Path folder, Map<String, String> environment, String... arguments) throws IOException {
        out = Files.createTempFile(folder, "relay", ".out");
        err = Files.createTempFile(folder, "relay", ".err");
        Path classes = Path.of(
                Main.class.getProtectionDomain().getCodeSource().getLocation().getPath());
        String classPath = classes + ":" + Files.readString(classes.resolveSibling("classpath"));
        ProcessBuilder command = ChildJvm.shortLived(classPath, List.of(), Main.class, List.of(arguments));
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

    /** Waits for the address that it says it listens on. */
    Site site() throws IOException {
        Pattern url = Pattern.compile("http://127\\.0\\.0\\.1:[0-9]+/");
        Wait.until(() ->
                !process.isAlive() || url.matcher(Files.readString(out) + log()).find());
        Matcher said = url.matcher(Files.readString(out) + log());
        assertThat(said.find()).as(log()).isTrue();
        Files.writeString(out, "");
        return new Site(said.group());
    }

    /** Sends SIGTERM. */
    void terminate() {
        process.destroy();
    }

    void signal(String name) {
        Programs.signal(process, name);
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
