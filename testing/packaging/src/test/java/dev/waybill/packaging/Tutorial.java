package dev.waybill.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ChildJvm;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Does in a folder what the tutorial's page tells its reader to. */
record Tutorial(String page, Path folder) {

    private static final HttpClient HTTP = HttpClient.newHttpClient();

    /** A block is a file if the sentence before it ends in the file's name. */
    void writeFiles() throws IOException {
        List<MatchResult> files = all("(?s)`([\\w./]+)`:\n\n```(?:java|xml|sql|properties)\n(.*?)```", page);
        assertThat(files).hasSameSizeAs(all("```(java|xml|sql|properties)", page));
        for (MatchResult file : files) {
            Path path = folder.resolve(file.group(1));
            Files.createDirectories(path.getParent());
            Files.writeString(path, file.group(2));
        }
    }

    /** The blocks that have commands with their answers. */
    List<String> consoles() {
        return all("(?s)```console\n(.*?)```", page).stream()
                .map(block -> block.group(1))
                .toList();
    }

    Service start(String databaseUrl) throws IOException {
        Path log = Files.createTempFile(folder, "service-", ".log");
        Process process = new ProcessBuilder(
                        ChildJvm.JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-jar",
                        all("java -jar (\\S+)", page).get(0).group(1),
                        "--server.port=0",
                        "--spring.datasource.url=" + databaseUrl)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        return new Service(process, folder, log);
    }

    private static List<MatchResult> all(String regex, String text) {
        return Pattern.compile(regex).matcher(text).results().toList();
    }

    record Service(Process process, Path folder, Path log) implements AutoCloseable {

        String output() throws IOException {
            return Files.readString(log);
        }

        void awaitOutput(String text) {
            Wait.untilAsserted(() -> assertThat(output()).contains(text));
        }

        /** Runs each command, and waits for the answer that the page prints. */
        void type(String console) throws Exception {
            awaitOutput("Started Payments");
            String port = all("started on port (\\d+)", output()).get(0).group(1);
            for (MatchResult line : all("\\$ (\\w+) (\\S+)(?: -d '(.*)')?\n([^$]*)", console)) {
                if (line.group(1).equals("touch")) {
                    Files.createFile(folder.resolve(line.group(2)));
                    continue;
                }
                HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(line.group(2).replace("localhost:8080", "http://127.0.0.1:" + port)));
                String answer = line.group(4).strip();
                if (line.group(3) == null) {
                    Wait.untilAsserted(() -> assertThat(send(request)).isEqualTo(answer));
                } else {
                    request.header("Content-Type", "application/x-www-form-urlencoded")
                            .POST(BodyPublishers.ofString(line.group(3)));
                    assertThat(send(request)).isEqualTo(answer);
                }
            }
        }

        private static String send(HttpRequest.Builder request) throws IOException, InterruptedException {
            HttpResponse<String> response = HTTP.send(request.build(), BodyHandlers.ofString());
            assertThat(response.statusCode()).isEqualTo(200);
            return response.body();
        }

        /** Sends SIGKILL. */
        @Override
        public void close() {
            process.destroyForcibly().onExit().join();
        }
    }
}
