package dev.waybill.packaging;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

final class Folders {

    private Folders() {}

    static List<String> namesIn(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.map(entry -> entry.getFileName().toString()).toList();
        }
    }

    /** Copies a folder without its history, or anything that was built in it. */
    static Path copySources(Path from, Path to) throws IOException {
        Files.createDirectories(to);
        for (String name : namesIn(from)) {
            Path entry = from.resolve(name);
            if (Files.isRegularFile(entry)) {
                Files.copy(entry, to.resolve(name), COPY_ATTRIBUTES);
            } else if (Files.isDirectory(entry) && !name.equals("target") && !name.equals(".git")) {
                copySources(entry, to.resolve(name));
            }
        }
        return to;
    }

    static void delete(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            for (String name : namesIn(path)) {
                delete(path.resolve(name));
            }
        }
        Files.deleteIfExists(path);
    }
}
