package dev.waybill.cli.config;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/**
 * A place in the file, which may be absent. The reader decides its type, not YAML: {@code "10"} is a number where one
 * is wanted, and a password {@code 007} keeps its zeros. No mistake found here quotes the value.
 */
public final class Value {

    private final ConfigFile file;
    private final String name;
    private final int line;
    private final @Nullable Node node;

    Value(ConfigFile file, String name, int line, @Nullable Node node) {
        this.file = file;
        this.name = name;
        this.line = line;
        this.node = node;
    }

    public boolean isGiven() {
        return node != null;
    }

    public boolean isSection() {
        return node instanceof MappingNode;
    }

    public Setting<String> text() {
        if (node instanceof ScalarNode scalar && !isEmpty() && scalar.getTag().startsWith(Tag.PREFIX)) {
            return carrying(scalar.getValue()).map(file.variables::expand);
        }
        if (isEmpty()) {
            wrong("It has no value. Give one, in quotes if it begins with punctuation, or remove the setting.");
        } else if (node instanceof ScalarNode) {
            wrong("Put quotes around a value that begins with !.");
        } else if (node != null) {
            wrong("Give one value, in quotes if it begins with a bracket or a brace.");
        }
        return new Setting<>(this, null);
    }

    public Setting<Integer> number() {
        return text().map(text -> {
            try {
                return Integer.valueOf(text.strip());
            } catch (NumberFormatException quotesTheText) {
                throw new IllegalArgumentException("Give a whole number, in digits alone, up to 2147483647.");
            }
        });
    }

    /** False if it is absent. */
    public boolean isOn() {
        return text().map(text -> switch (text.strip().toLowerCase(Locale.ROOT)) {
                    case "true", "yes", "on" -> true;
                    case "false", "no", "off" -> false;
                    default -> throw new IllegalArgumentException("Give true or false.");
                })
                .orElse(false);
    }

    public Setting<Duration> duration() {
        return text().map(text -> Durations.parse(text.strip()));
    }

    /** Relative to the file's folder. */
    public Setting<Path> path() {
        return text().map(text -> {
            try {
                // The text of a key, pasted here, would be quoted as a missing file.
                if (!text.contains("-----BEGIN") && !text.contains("\n")) {
                    return file.path.toAbsolutePath().resolveSibling(text);
                }
            } catch (InvalidPathException quotesTheText) {
                // Refused below.
            }
            throw new IllegalArgumentException("Give the path of a file, not its contents.");
        });
    }

    /** One value counts as a list of one. An empty list is a mistake. */
    public List<Value> list() {
        if (!(node instanceof SequenceNode sequence)) {
            return node == null ? List.of() : List.of(this);
        }
        if (sequence.getValue().isEmpty()) {
            wrong("The list is empty.");
        }
        return sequence.getValue().stream()
                .map(item -> new Value(file, name, lineOf(item), item))
                .toList();
    }

    /** Settings with these names, and no others. */
    public Section section(String... names) {
        return new Section(this, List.of(names), mapping(), node == null || !(isSection() || isEmpty()));
    }

    /** Values under names that the author chooses. */
    public Map<String, Value> entries() {
        Map<String, Value> entries = mapping();
        for (String key : List.copyOf(entries.keySet())) {
            Value entry = entries.get(key);
            // Such a name is often the rest of a value that had a comma and no quotes.
            if (entry != null && entry.isEmpty()) {
                wrongAt(entry.line, "A name here has no value. Put a space after its colon, and quotes around commas.");
                entries.remove(key);
            }
        }
        return entries;
    }

    /** For something made from several values, whose refusal belongs to this place. */
    public <T> Setting<T> carrying(T made) {
        return new Setting<>(this, made);
    }

    public void wrong(String sentence) {
        wrongAt(line, sentence);
    }

    void wrongAt(int where, String sentence) {
        file.mistakes.add(where, name.isEmpty() ? sentence : name + ": " + sentence);
    }

    void refused(RuntimeException refusal) {
        wrong(file.explain(refusal));
    }

    int line() {
        return line;
    }

    boolean isTop() {
        return name.isEmpty();
    }

    boolean isEmpty() {
        return node instanceof ScalarNode && node.getTag().equals(Tag.NULL);
    }

    Value child(String key, int where, @Nullable Node child) {
        return new Value(file, name.isEmpty() ? key : name + "." + key, where, child);
    }

    static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    private Map<String, Value> mapping() {
        if (node != null && !isSection() && !isEmpty()) {
            wrong("Give settings here, each as a name, a colon, a space and a value.");
        }
        return Entries.of(this, node);
    }
}
