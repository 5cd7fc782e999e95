package dev.waybill.settings.application;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;

/** A location is a path, relative to the working directory, or begins with {@code file:} or {@code classpath:}. */
public final class Locations {

    private static final String CLASSPATH = "classpath:";
    private static final String FILE = "file:";

    private Locations() {}

    /** For a client that opens the file itself, and may never need to. */
    public static String fileName(String location, ClassLoader application) {
        return location.startsWith(CLASSPATH) || location.startsWith(FILE)
                ? file(location, application).toString()
                : location;
    }

    /** The name on the class path, if the location is there. */
    static Optional<String> onClasspath(String location) {
        return location.startsWith(CLASSPATH)
                ? Optional.of(location.substring(CLASSPATH.length()).replaceAll("^/+|/+$", ""))
                : Optional.empty();
    }

    /**
     * A resource inside a jar is copied to a file that only this user may read. No message quotes the location, which
     * may be a key that was put in its place.
     */
    public static Path file(String location, ClassLoader application) {
        if (location.isBlank()) {
            throw new IllegalArgumentException("It is empty. Give a location, or remove it.");
        }
        try {
            Optional<String> name = onClasspath(location);
            if (name.isPresent()) {
                return resource(name.get(), application);
            }
            Path path = location.startsWith(FILE) ? ofUrl(location) : Path.of(location);
            if (Files.exists(path)) {
                return path;
            }
        } catch (IOException | InvalidPathException e) {
            throw new IllegalArgumentException(
                    "It cannot be read: " + e.getClass().getSimpleName() + ".");
        }
        throw new IllegalArgumentException("Nothing is at that path. A relative one starts from "
                + Path.of("").toAbsolutePath() + ". For a resource, begin with classpath:.");
    }

    private static Path resource(String name, ClassLoader application) throws IOException {
        URL url = application.getResource(name);
        if (url == null) {
            throw new IllegalArgumentException("Nothing of that name is on the class path.");
        }
        if (url.toString().startsWith(FILE)) {
            return ofUrl(url.toString());
        }
        Path copy = Files.createTempFile("waybill-", null);
        copy.toFile().deleteOnExit();
        try (InputStream content = url.openStream()) {
            return Files.write(copy, content.readAllBytes());
        }
    }

    /** People also write relative ones, and leave out the escapes. */
    private static Path ofUrl(String url) {
        try {
            return new File(new URI(url.replace(" ", "%20")).getSchemeSpecificPart()).toPath();
        } catch (URISyntaxException unescaped) {
            return new File(url.substring(FILE.length())).toPath();
        }
    }
}
