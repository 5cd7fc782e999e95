package dev.waybill.schema;

import dev.waybill.SetupException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Finds the schema files in a folder. */
final class SchemaFolders {

    private static final int MAX_BYTES = 4 << 20;

    private SchemaFolders() {}

    static List<SchemaFile> inFolder(Path folder) {
        try {
            return requireSome(read(folder), "The folder " + folder);
        } catch (IOException e) {
            throw FileErrors.cannot("read the schemas in", folder, e);
        }
    }

    static List<SchemaFile> onClassPath(String given, ClassLoader loader) {
        String folder = given.replaceAll("^/+|/+$", "");
        // As for classes, the first of a name on the class path wins.
        Map<String, SchemaFile> files = new LinkedHashMap<>();
        try {
            for (URL place : Collections.list(loader.getResources(folder + "/"))) {
                List<SchemaFile> found = place.openConnection() instanceof JarURLConnection jar
                        ? read(jar, folder)
                        : read(Path.of(place.toURI()));
                found.forEach(file -> files.putIfAbsent(file.path(), file));
            }
        } catch (IOException e) {
            throw FileErrors.cannot("read the schemas in the class path's", folder, e);
        } catch (URISyntaxException e) {
            throw new SetupException(
                    "The class path's " + folder + " cannot be listed. Give the schemas as a folder.", e);
        }
        return requireSome(List.copyOf(files.values()), "The class path's folder " + folder);
    }

    private static List<SchemaFile> read(Path folder) throws IOException {
        if (Files.isRegularFile(folder)) {
            throw new NotDirectoryException(folder.toString());
        }
        List<SchemaFile> files = new ArrayList<>();
        try (Stream<Path> all = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : all.sorted().toList()) {
                String path = folder.relativize(file)
                        .toString()
                        .replace(folder.getFileSystem().getSeparator(), "/");
                if (!Files.isDirectory(file) && isSchema(path, file.toString())) {
                    files.add(read(path, file.toString(), Files.newInputStream(file)));
                }
            }
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
        return files;
    }

    /** The jar stays open, since the class loader shares it. */
    private static List<SchemaFile> read(JarURLConnection connection, String folder) throws IOException {
        JarFile jar = connection.getJarFile();
        String prefix = connection.getEntryName().replaceAll("/*$", "") + "/";
        List<SchemaFile> files = new ArrayList<>();
        for (JarEntry entry : Collections.list(jar.entries())) {
            String path = entry.getName().startsWith(prefix) ? entry.getName().substring(prefix.length()) : "";
            if (!entry.isDirectory() && isSchema(path, folder + "/" + path)) {
                files.add(read(path, folder + "/" + path, jar.getInputStream(entry)));
            }
        }
        return files;
    }

    /** Hidden files are editors', macOS's and Kubernetes's. A schema in YAML must not pass unnoticed, with its marks. */
    private static boolean isSchema(String path, String label) {
        if (path.startsWith(".") || path.contains("/.")) {
            return false;
        }
        String name = path.toLowerCase(Locale.ROOT);
        if (!name.contains("/") && name.matches(".*\\.(ya?ml|json[c5]|json\\.txt)")) {
            throw new SetupException(label + " would not be read. Save it as JSON, under the name <type>.json.");
        }
        return name.endsWith(".json");
    }

    private static SchemaFile read(String path, String label, InputStream stream) throws IOException {
        try (stream) {
            SchemaFile file = new SchemaFile(path, "The schema " + label, stream.readNBytes(MAX_BYTES + 1));
            if (file.content().length > MAX_BYTES) {
                throw file.mistake("is larger than 4 MiB. Split it with $ref.");
            }
            return file;
        }
    }

    private static List<SchemaFile> requireSome(List<SchemaFile> files, String subject) {
        if (files.stream().allMatch(file -> file.type() == null)) {
            throw new SetupException(subject + " has no schema. Put one <type>.json in it for each event type.");
        }
        return files;
    }
}
