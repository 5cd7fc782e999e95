package dev.waybill.demo;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The demo as a user runs it, with a folder of its own for output and temporary files. */
final class DemoProcess implements AutoCloseable {

    private final Path folder = Files.createTempDirectory("waybill-demo-test-");
    private final Path temporary = Files.createDirectory(folder.resolve("tmp"));
    private final Process process;

    DemoProcess(String... arguments) throws IOException {
        // As root, the server may have to run as another user.
        folder.toFile().setExecutable(true, false);
        List<String> command =
                Jvm.command(Jvm.classPath(), List.of("-Djava.io.tmpdir=" + temporary), DemoCommand.class);
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectOutput(folder.resolve("out").toFile())
                .redirectError(folder.resolve("err").toFile());
        builder.environment().keySet().removeIf(name -> name.matches("WAYBILL_.*|.*JAVA.*_OPTIONS"));
        process = builder.start();
    }

    /** A whole run on a busy machine can outlast the usual deadline. */
    int exitStatus() throws InterruptedException {
        assertThat(process.waitFor(3, TimeUnit.MINUTES)).as("the demo ended").isTrue();
        return process.exitValue();
    }

    String out() throws IOException {
        return Files.readString(folder.resolve("out"));
    }

    String err() throws IOException {
        return Files.readString(folder.resolve("err"));
    }

    JsonNode json() throws IOException {
        assertThat(out()).as(err()).hasLineCount(1);
        return new ObjectMapper().readTree(out());
    }

    ProcessHandle handle() {
        return process.toHandle();
    }

    List<Path> temporaryFiles() throws IOException {
        try (Stream<Path> files = Files.list(temporary)) {
            return files.toList();
        }
    }

    /** The server leaves its parent, so it is found by its own record. */
    ProcessHandle server() throws IOException {
        Path data = temporaryFiles().stream()
                .filter(Files::isDirectory)
                .findFirst()
                .orElseThrow()
                .resolve("data");
        return ProcessHandle.of(Long.parseLong(
                        Files.readAllLines(data.resolve("postmaster.pid")).get(0)))
                .orElseThrow();
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        System.out.print(out() + err());
        Folders.delete(folder);
    }
}
