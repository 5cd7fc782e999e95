package dev.waybill.crashtest.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.crashtest.workload.SharedClock;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneId;

/** What the harness did and when, in a file beside the nodes' logs. */
public final class Diary implements AutoCloseable {

    private final PrintStream out;

    public Diary(Path folder) throws IOException {
        out = new PrintStream(Files.newOutputStream(folder.resolve("harness.log")), true, UTF_8);
    }

    public void note(String line) {
        out.println(LocalTime.now(ZoneId.systemDefault()) + " " + SharedClock.millis() + " " + line);
    }

    @Override
    public void close() {
        out.close();
    }
}
