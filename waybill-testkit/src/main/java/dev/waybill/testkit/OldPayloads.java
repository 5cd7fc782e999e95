package dev.waybill.testkit;

import dev.waybill.internal.testkit.ManualDelivery.Controls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tries a folder of kept payloads on a node's classes. */
final class OldPayloads {

    private static final Pattern NAME = Pattern.compile("(?s)(.+?)(?:@([1-9][0-9]{0,8}))?");
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.json$");

    private OldPayloads() {}

    static void assertReadable(Path folder, Controls controls) {
        List<String> problems = new ArrayList<>();
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            List<Path> files = all.filter(Files::isRegularFile)
                    .map(folder::relativize)
                    .filter(file -> !isHidden(file))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new AssertionError("The folder " + folder + " has no payloads. Save them as <type>.json, or in a"
                        + " folder named <type>, with @<version> after the type for any version but 1.");
            }
            for (Path file : files) {
                misfits(file, Files.readAllBytes(folder.resolve(file)), controls)
                        .forEach(why -> problems.add(file + ": " + why));
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the payloads in " + folder.toAbsolutePath() + ": " + e, e);
        }
        if (!problems.isEmpty()) {
            throw new AssertionError(
                    "Payloads in " + folder + " cannot be read:" + Wording.list(problems, line -> line));
        }
    }

    /** Such files are editors' and version control's. */
    private static boolean isHidden(Path file) {
        return file.toString().startsWith(".") || file.getFileName().toString().startsWith(".");
    }

    private static List<String> misfits(Path file, byte[] payload, Controls controls) {
        Matcher name =
                NAME.matcher(EXTENSION.matcher(file.getName(0).toString()).replaceFirst(""));
        if (!name.matches()) {
            return List.of("Its name is no event type. Give a folder, and name each file in it <type>.json.");
        }
        try {
            return controls.misfits(
                    name.group(1), name.group(2) == null ? 1 : Integer.parseInt(name.group(2)), payload);
        } catch (IllegalArgumentException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }
}
