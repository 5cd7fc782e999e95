package dev.waybill.spring.config;

import dev.waybill.settings.Nearest;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;

/** The names that were looked for. Any other under {@code waybill} is a mistake, since it would have no effect. */
final class KnownNames {

    /** Bound by the parts of the starter that they belong to. */
    private static final List<String> ELSEWHERE = List.of("dashboard", "observability");

    /** Read by the test kit, in tests alone. */
    private static final ConfigurationPropertyName TEST_KITS =
            ConfigurationPropertyName.of("waybill.testkit.in-memory");

    private final Set<ConfigurationPropertyName> sections = new LinkedHashSet<>();
    private final Set<ConfigurationPropertyName> values = new LinkedHashSet<>();
    private final Map<String, ConfigurationPropertyName> valuesByLetters = new LinkedHashMap<>();

    void section(ConfigurationPropertyName name) {
        sections.add(name);
    }

    void value(ConfigurationPropertyName name) {
        values.add(name);
        valuesByLetters.put(letters(name), name);
    }

    boolean has(Sources.Entry entry) {
        ConfigurationPropertyName name = entry.name();
        boolean item = name.isNumericIndex(name.getNumberOfElements() - 1);
        return has(name, entry.variable()) || (item && has(name.getParent(), entry.variable()));
    }

    void check(Sources.Entry entry, PropertyPlace root) {
        ConfigurationPropertyName name = entry.name();
        if (has(entry) || name.equals(TEST_KITS) || ELSEWHERE.contains(name.getElement(1, Form.UNIFORM))) {
            return;
        }
        if (entry.shared()) {
            Nearest.toVariable(letters(name), valuesByLetters.keySet())
                    .map(valuesByLetters::get)
                    .ifPresent(meant -> root.at(name)
                            .wrong(Nearest.didYouMean(root.at(meant).toString())));
        } else if (!sections.contains(name)) {
            unknown(root.at(firstUnknown(name)));
        } else if (!entry.property().getValue().toString().isEmpty()) {
            List<String> children = children(name);
            root.at(name)
                    .wrong("It takes no value of its own, only properties below it"
                            + (children.isEmpty() ? "." : ": " + String.join(", ", children) + "."));
        }
    }

    private boolean has(ConfigurationPropertyName name, boolean variable) {
        // In a variable's name, an underscore may stand for a dash as well as for a dot.
        return variable ? valuesByLetters.containsKey(letters(name)) : values.contains(name);
    }

    private ConfigurationPropertyName firstUnknown(ConfigurationPropertyName name) {
        ConfigurationPropertyName unknown = name;
        while (!sections.contains(unknown.getParent())) {
            unknown = unknown.getParent();
        }
        return unknown;
    }

    private void unknown(PropertyPlace place) {
        ConfigurationPropertyName name = place.name();
        if (values.contains(name)) {
            place.wrong("It takes a value, and has no properties below it.");
        } else if (name.equals(Sources.ROOT.append("database"))) {
            place.wrong("Waybill uses the application's DataSource. Set spring.datasource.url and remove this.");
        } else {
            place.wrong(Nearest.hint(name.getLastElement(Form.UNIFORM), children(name.getParent())));
        }
    }

    private List<String> children(ConfigurationPropertyName section) {
        return Stream.concat(
                        Stream.concat(values.stream(), sections.stream())
                                .filter(section::isParentOf)
                                .map(name -> name.getLastElement(Form.ORIGINAL)),
                        section.equals(Sources.ROOT) ? ELSEWHERE.stream() : Stream.empty())
                .distinct()
                .sorted()
                .toList();
    }

    private static String letters(ConfigurationPropertyName name) {
        return name.subName(1).toString().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
    }
}
