package dev.waybill.demo;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Whole trees of files. */
final class Folders {

    private Folders() {}

    static void copy(Path from, Path to) throws IOException {
        Path original = from.toRealPath();
        for (Path file : parentsFirst(original)) {
            Files.copy(file, to.resolve(original.relativize(file)));
        }
    }

    /** The root changes hands last, so that the new owner cannot swap a file on the way. */
    static void giveTo(String user, Path root) throws IOException {
        UserPrincipal owner =
                root.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(user);
        for (Path file : childrenFirst(root)) {
            Files.setOwner(file, owner);
        }
    }

    static void delete(Path root) throws IOException {
        if (Files.exists(root)) {
            for (Path file : childrenFirst(root)) {
                Files.deleteIfExists(file);
            }
        }
    }

    private static List<Path> childrenFirst(Path root) throws IOException {
        return parentsFirst(root).stream().sorted(Comparator.reverseOrder()).toList();
    }

    private static List<Path> parentsFirst(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.toList();
        }
    }
}
