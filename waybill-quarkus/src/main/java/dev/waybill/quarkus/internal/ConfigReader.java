package dev.waybill.quarkus.internal;

import dev.waybill.SetupException;
import dev.waybill.settings.Input;
import dev.waybill.settings.Nearest;
import io.quarkus.runtime.configuration.DurationConverter;
import io.smallrye.config.ConfigValue;
import io.smallrye.config.Expressions;
import io.smallrye.config.SmallRyeConfig;
import io.smallrye.config.common.utils.StringUtil;
import java.time.DateTimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One reading of the application's properties under {@code waybill}. SmallRye Config gives only their texts: its mappings
 * would need a second declaration of every setting, and its converters quote a wrong value or take it for false.
 */
public final class ConfigReader {

    /**
     * A property that is set.
     *
     * @param variable whether it is an environment variable, whose name has lost its case and its dashes
     * @param shared whether its source is the whole process's, where such a name may be meant for something else
     */
    record Entry(String name, ConfigValue value, boolean variable, boolean shared) {

        /** How its source would write a property's name. */
        String spell(String property) {
            return variable
                    ? StringUtil.replaceNonAlphanumericByUnderscores(property).toUpperCase(Locale.ROOT)
                    : property;
        }

        boolean isBelow(String section) {
            return spell(name).startsWith(spell(section + "."));
        }
    }

    private static final String ROOT = "waybill";
    private static final List<String> NAMED_SECTIONS =
            List.of("waybill.subscriptions", "waybill.schedules", "waybill.inboxes");
    private static final Pattern SHELL_DEFAULT = Pattern.compile("(?<!\\\\)\\$\\{([A-Za-z_][\\w.-]*):-[^0-9]");
    private static final Pattern BETWEEN_UNITS = Pattern.compile("(?<=[a-z]) ?(?=[0-9])");

    final SmallRyeConfig config;
    /** Variables come last. */
    final List<Entry> entries = new ArrayList<>();

    final Set<String> given = new HashSet<>();
    final Set<String> sections = new TreeSet<>();
    final Set<String> values = new TreeSet<>();
    final Set<String> listItems = new HashSet<>();
    private final Map<String, String> mistakes = new LinkedHashMap<>();

    public ConfigReader(SmallRyeConfig config) {
        this.config = config;
        for (String name : config.getLatestPropertyNames()) {
            ConfigValue value = name.startsWith(ROOT + ".") ? raw(name) : null;
            if (value != null && value.getValue() != null) {
                String source = String.valueOf(value.getSourceName());
                boolean variable = source.startsWith("EnvConfigSource");
                entries.add(new Entry(name, value, variable, variable || source.equals("SysPropConfigSource")));
            }
        }
        entries.sort(Comparator.comparing(Entry::variable).thenComparing(Entry::name));
    }

    public Input root() {
        return new ConfigPlace(ROOT, null, this);
    }

    /** Call it once everything has been read. It has no cause, because a cause could quote a secret. */
    public void throwIfWrong() {
        entries.stream().filter(entry -> !wasRead(entry)).forEach(this::unknown);
        if (!mistakes.isEmpty()) {
            throw new SetupException("Waybill's properties are wrong.\n" + String.join("\n", mistakes.values()));
        }
    }

    /** Quarkus' forms, and sums such as {@code 1d12h}. Not a bare number, which Quarkus would take for seconds. */
    public static Duration duration(String text) {
        if (!text.matches("0|.*\\p{Alpha}")) {
            throw new IllegalArgumentException(Input.expectation(Duration.class));
        }
        try {
            return (text.matches("[pP].*") ? Stream.of(text) : BETWEEN_UNITS.splitAsStream(text))
                    .map(DurationConverter::parseDuration)
                    .reduce(Duration.ZERO, Duration::plus);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(Input.expectation(Duration.class), e);
        }
    }

    /** Null if it is absent. SmallRye Config would also say that of a value whose expression it cannot expand. */
    @Nullable
    String text(String name) {
        String written = raw(name).getValue();
        if (written == null) {
            return null;
        }
        Matcher shell = SHELL_DEFAULT.matcher(written);
        if (shell.find()) {
            throw new IllegalArgumentException(
                    "Quarkus writes a default as ${" + shell.group(1) + ":default}, without the dash.");
        }
        try {
            ConfigValue expanded = config.getConfigValue(name);
            if (!expanded.hasProblems() && expanded.getValue() != null) {
                return expanded.getValue();
            }
        } catch (IllegalArgumentException | NoSuchElementException | SecurityException mayQuoteTheValue) {
            // It has the same answer as a variable that is missing.
        }
        throw new IllegalArgumentException("It has a ${...} that cannot be expanded. Set what that names.");
    }

    /** Only a property's first mistake is kept: the others tend to follow from it. */
    void note(String name, String problem) {
        String origin = entries.stream()
                .filter(entry -> (entry.name() + ".").startsWith(name + "."))
                .findFirst()
                .map(entry -> " (" + entry.value().getLocation() + ")")
                .orElse("");
        mistakes.putIfAbsent(name, name + ": " + problem + origin);
    }

    boolean wasRead(Entry entry) {
        return Stream.concat(values.stream(), listItems.stream())
                .map(entry::spell)
                .anyMatch(entry.spell(entry.name())::equals);
    }

    private ConfigValue raw(String name) {
        return Expressions.withoutExpansion(() -> config.getConfigValue(name));
    }

    private void unknown(Entry entry) {
        String name = entry.name();
        if (entry.shared()) {
            Map<String, String> byLetters = new LinkedHashMap<>();
            values.forEach(known -> byLetters.put(letters(known), known));
            Optional<String> meant =
                    Nearest.toVariable(letters(name), byLetters.keySet()).map(byLetters::get);
            if (meant.isPresent()) {
                note(name, Nearest.didYouMean(entry.spell(meant.get())));
            } else if (NAMED_SECTIONS.stream().anyMatch(entry::isBelow)) {
                note(name, "There is no such property. A name with a dash or a dot must first stand in a file.");
            }
        } else if (!sections.contains(name)) {
            String section = sections.stream()
                    .filter(known -> name.startsWith(known + "."))
                    .max(Comparator.comparingInt(String::length))
                    .orElse(ROOT);
            String child = ConfigPlace.segmentBelow(section, name);
            note(
                    section + "." + child,
                    values.contains(section + "." + child)
                            ? "It takes a value, and has no properties below it."
                            : Nearest.hint(child, children(section)));
        } else if (!entry.value().getValue().isEmpty()) {
            note(
                    name,
                    "It takes no value of its own, only properties below it: " + String.join(", ", children(name))
                            + ".");
        }
    }

    private List<String> children(String section) {
        return Stream.concat(values.stream(), sections.stream())
                .filter(name -> name.startsWith(section + "."))
                .map(name -> ConfigPlace.segmentBelow(section, name))
                .distinct()
                .sorted()
                .toList();
    }

    private static String letters(String name) {
        return name.substring(ROOT.length()).toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
