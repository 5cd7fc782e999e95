package dev.waybill.cli.config;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.yaml.snakeyaml.nodes.Node;

/** One reading of a file. It goes on past a mistake, so that the author sees all of them at once. */
public final class ConfigFile {

    final Path path;
    final Variables variables;
    final Mistakes mistakes;
    private final UnaryOperator<String> wording;

    private ConfigFile(Path path, Map<String, String> environment, UnaryOperator<String> wording) {
        this.path = path;
        this.variables = new Variables(environment);
        this.mistakes = new Mistakes(path);
        this.wording = wording;
    }

    /**
     * Returns what the reader makes of the file's top value.
     *
     * @param wording rewrites the message with which an API refuses a value
     * @throws WrongFile if there was any mistake
     */
    public static <T> T read(
            Path path, Map<String, String> environment, UnaryOperator<String> wording, Function<Value, T> reader) {
        ConfigFile file = new ConfigFile(path, environment, wording);
        Node top = YamlTree.read(path, file.mistakes);
        T result = reader.apply(new Value(file, "", Value.lineOf(top), top));
        if (file.mistakes.any()) {
            throw file.mistakes.all();
        }
        return result;
    }

    String explain(RuntimeException refusal) {
        return wording.apply(variables.hide(String.valueOf(refusal.getMessage())));
    }
}
