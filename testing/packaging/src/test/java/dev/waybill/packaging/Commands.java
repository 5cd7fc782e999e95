package dev.waybill.packaging;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

final class Commands {

    private Commands() {}

    /** Returns what the command printed, and fails with that unless it succeeds. */
    static String run(Path folder, List<String> command) throws IOException, InterruptedException {
        Path log = Files.createTempFile(folder, "command-", ".log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            // Time for a first run's downloads.
            boolean succeeded = process.waitFor(20, TimeUnit.MINUTES) && process.exitValue() == 0;
            String output = Files.readString(log);
            assertThat(succeeded)
                    .withFailMessage("%s failed:%n%s", command, output)
                    .isTrue();
            return output;
        } finally {
            process.destroyForcibly();
        }
    }
}
