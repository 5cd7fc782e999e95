package dev.waybill.cli.config;

import static java.util.Objects.requireNonNull;

import dev.waybill.settings.Input;
import dev.waybill.settings.Nearest;
import dev.waybill.settings.Place;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A place in the file, which may be absent. No mistake that is found here quotes the value. */
public final class YamlPlace implements Input {

    /** At the top, such a name only holds anchors, as in a Compose file. */
    private static final String ANCHORS = "x-";

    private static final Pattern LIKE_A_NAME = Pattern.compile("[A-Za-z._-]{1,40}");

    private final ConfigFile file;
    private final String name;
    private final int line;
    private final @Nullable Node node;
    /** What has been read below: a section's settings, a map's entries, or a list's items by their values. */
    private final Map<String, YamlPlace> children = new HashMap<>();

    YamlPlace(ConfigFile file, String name, int line, @Nullable Node node) {
        this.file = file;
        this.name = name;
        this.line = line;
        this.node = node;
    }

    /** Takes back the mistakes in a value that nothing will use, such as a variable that is not set. */
    public void ignore() {
        file.mistakes.forget(name);
    }

    @Override
    public YamlPlace in(String child) {
        return requireNonNull(children.get(child), () -> "No record has the setting " + child + " in " + name + ".");
    }

    @Override
    public Place entry(String key) {
        return in(key);
    }

    @Override
    public Place item(String value) {
        return children.getOrDefault(value, this);
    }

    @Override
    public boolean isGiven() {
        return node != null;
    }

    @Override
    public void wrong(String problem) {
        wrongAt(line, problem);
    }

    @Override
    public void refused(String message) {
        Input.super.refused(file.variables.hide(message));
    }

    @Override
    public Path file(String location) {
        return file.resolve(location);
    }

    @Override
    public ClassLoader classLoader() {
        return YamlPlace.class.getClassLoader();
    }

    @Override
    public boolean section(List<String> names) {
        Entries.of(this, node).forEach((key, child) -> {
            if (names.contains(key)) {
                children.put(key, child);
            } else if (!(name.isEmpty() && key.startsWith(ANCHORS))) {
                unknown(key, child, names);
            }
        });
        names.forEach(key -> children.putIfAbsent(key, child(key, line, null)));
        return names.contains(SWITCH) || requireMapping();
    }

    @Override
    public Input switchOf() {
        return node instanceof MappingNode ? in(SWITCH) : this;
    }

    @Override
    public <T> @Nullable T value(Class<T> type) {
        if (isEmpty()) {
            wrong("It has no value. Give one, in quotes if it begins with punctuation, or remove the setting.");
        } else if (node instanceof ScalarNode scalar && scalar.getTag().startsWith(Tag.PREFIX)) {
            return make(scalar.getValue(), text -> Scalars.parse(file.variables.expand(text), type))
                    .orElse(null);
        } else if (node instanceof ScalarNode) {
            wrong("Put quotes around a value that begins with !.");
        } else if (node != null) {
            wrong("Give one value, in quotes if it begins with a bracket or a brace.");
        }
        return null;
    }

    @Override
    public List<String> list() {
        if (!(node instanceof SequenceNode sequence)) {
            return Stream.ofNullable(value(String.class)).toList();
        }
        if (sequence.getValue().isEmpty()) {
            wrong("The list is empty.");
        }
        List<String> values = new ArrayList<>();
        for (Node each : sequence.getValue()) {
            YamlPlace item = new YamlPlace(file, name, YamlTree.lineOf(each), each);
            String value = item.value(String.class);
            if (value != null) {
                values.add(value);
                children.put(value, item);
            }
        }
        return values;
    }

    @Override
    public void entries(boolean ofSections, BiConsumer<String, Input> reader) {
        requireMapping();
        Entries.of(this, node).forEach((key, child) -> {
            if (child.isEmpty()) {
                // Such a name is often the rest of a value that had a comma and no quotes.
                wrongAt(child.line, "A name here has no value. Put a space after its colon, and quotes around commas.");
            } else {
                children.put(key, child);
                reader.accept(key, child);
            }
        });
    }

    void wrongAt(int where, String problem) {
        file.mistakes.add(where, name, problem);
    }

    boolean isEmpty() {
        return node instanceof ScalarNode && node.getTag().equals(Tag.NULL);
    }

    YamlPlace child(String key, int where, @Nullable Node child) {
        return new YamlPlace(file, name.isEmpty() ? key : name + "." + key, where, child);
    }

    private boolean requireMapping() {
        boolean fits = node == null || node instanceof MappingNode || isEmpty();
        if (!fits) {
            wrong(YamlTree.GIVE_SETTINGS);
        }
        return fits;
    }

    /** A misspelt setting is reported, and then read as what was meant. */
    private void unknown(String key, YamlPlace child, List<String> names) {
        Optional<String> meant = Nearest.to(key, names);
        // A name without a value may be part of a secret, as in {password:secret} or {password: sec,ret}.
        boolean safe = LIKE_A_NAME.matcher(key).matches() && (meant.isPresent() || !child.isEmpty());
        wrongAt(
                child.line,
                (safe ? "There is no setting " + key + ". " : "A name here is not a setting. ")
                        + meant.map(near -> "Did you mean " + near + "?")
                                .orElse("The settings here are " + String.join(", ", names) + "."));
        if (safe) {
            meant.ifPresent(near -> children.putIfAbsent(near, child));
        }
    }
}
