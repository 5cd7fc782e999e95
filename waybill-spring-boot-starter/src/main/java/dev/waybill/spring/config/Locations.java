package dev.waybill.spring.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.ResourceLoader;

/** A location is a path, relative to the working directory, or begins with {@code file:} or {@code classpath:}. */
final class Locations {

    private static final String CLASSPATH = "classpath:";

    private Locations() {}

    static boolean isPrefixed(String location) {
        return location.startsWith(CLASSPATH) || location.startsWith("file:");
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
    static Path file(String location, ResourceLoader application) {
        if (location.isBlank()) {
            throw new IllegalArgumentException("It is empty. Give a location, or remove it.");
        }
        try {
            Resource resource =
                    isPrefixed(location) ? application.getResource(location) : new FileSystemResource(location);
            if (resource.exists()) {
                return resource.isFile() ? resource.getFile().toPath() : copy(resource);
            }
        } catch (IOException | InvalidPathException e) {
            throw new IllegalArgumentException(
                    "It cannot be read: " + e.getClass().getSimpleName() + ".");
        }
        throw new IllegalArgumentException(
                location.startsWith(CLASSPATH)
                        ? "Nothing of that name is on the class path."
                        : "Nothing is at that path. A relative one starts from "
                                + Path.of("").toAbsolutePath() + ". For a resource, begin with classpath:.");
    }

    private static Path copy(Resource resource) throws IOException {
        Path copy = Files.createTempFile("waybill-", null);
        copy.toFile().deleteOnExit();
        return Files.write(copy, resource.getContentAsByteArray());
    }
}
