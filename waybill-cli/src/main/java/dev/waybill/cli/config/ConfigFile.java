package dev.waybill.cli.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.yaml.snakeyaml.nodes.Node;

/** One reading of a file. It goes on past a mistake, so that the author sees all of them at once. */
public final class ConfigFile {

    private final Path path;
    final Variables variables;
    final Mistakes mistakes;

    private ConfigFile(Path path, Map<String, String> environment) {
        this.path = path;
        this.variables = new Variables(environment);
        this.mistakes = new Mistakes(path);
    }

    /**
     * Returns what the reader makes of the file's top.
     *
     * @throws WrongFile if there was any mistake
     */
    public static <T> T read(Path path, Map<String, String> environment, Function<YamlPlace, T> reader) {
        ConfigFile file = new ConfigFile(path, environment);
        Node top = YamlTree.read(path, file.mistakes);
        T result = reader.apply(new YamlPlace(file, "", YamlTree.lineOf(top), top));
        if (file.mistakes.any()) {
            throw file.mistakes.all();
        }
        return result;
    }

    /** Relative to the file's folder. */
    Path resolve(String location) {
        // The text of a key, pasted here, would be quoted as a missing file.
        if (!location.contains("-----BEGIN") && !location.contains("\n")) {
            try {
                return path.toAbsolutePath().resolveSibling(location);
            } catch (InvalidPathException quotesTheText) {
                // Refused below.
            }
        }
        throw new IllegalArgumentException("Give the path of a file, not its contents.");
    }
}
