package dev.waybill.crashtest.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** The events whose publishers were told that they had committed. It is a file, so that no failover can undo it. */
public final class Acknowledgements {

    private Acknowledgements() {}

    public static Path fileIn(Path folder) {
        return folder.resolve("acknowledged.txt");
    }

    /** A kill can cut a long write short, so a line counts only with its full stop. */
    static void add(Path folder, List<String> ids) throws IOException {
        try (OutputStream out = new FileOutputStream(fileIn(folder).toFile(), true)) {
            out.write(("\n" + String.join(" ", ids) + ".").getBytes(UTF_8));
        }
    }
}
