package dev.waybill.spring.config;

import java.lang.reflect.RecordComponent;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.core.ResolvableType;
import org.springframework.core.env.Environment;

/**
 * Fills the records of {@link WaybillProperties}. Spring's binder reads only the single values: given a whole record it
 * would stop at the first mistake and print its value, and would take an environment variable that overrides
 * {@code to-billing} for a second subscription {@code tobilling}.
 */
final class PropertyReader {

    private final Sources sources;
    private final Values values;
    private final KnownNames known = new KnownNames();

    private PropertyReader(Environment environment, Sources sources) {
        this.sources = sources;
        this.values = new Values(environment, sources);
    }

    /**
     * The properties, without those that could not be read.
     *
     * @param root has the mistakes so far
     */
    record Reading(WaybillProperties properties, Place root) {}

    static Reading read(Environment environment) {
        Sources sources = new Sources(environment);
        PropertyReader reader = new PropertyReader(environment, sources);
        Place root = Place.root(sources);
        WaybillProperties properties = (WaybillProperties) reader.section(root, WaybillProperties.class);
        sources.entries().forEach(entry -> reader.known.check(entry, root));
        return new Reading(properties, root);
    }

    private @Nullable Object read(Place place, ResolvableType type) {
        if (type.toClass().isRecord()) {
            Object section = section(place, type.toClass());
            return place.isGiven() ? section : null;
        }
        if (type.toClass() == Map.class) {
            return map(place, type.getGeneric(1));
        }
        known.value(place.name());
        return type.toClass() == List.class ? values.list(place) : values.single(place, type.toClass());
    }

    private Object section(Place place, Class<?> type) {
        known.section(place.name());
        RecordComponent[] components = type.getRecordComponents();
        @Nullable Object[] arguments = new Object[components.length];
        for (int i = 0; i < components.length; i++) {
            Place child = place.in(DataObjectPropertyName.toDashedForm(components[i].getName()));
            if (type == CdcProperties.class && components[i].getName().equals("enabled")) {
                child = switchOf(place, child);
            }
            arguments[i] = read(child, ResolvableType.forType(components[i].getGenericType()));
        }
        return BeanUtils.instantiateClass(BeanUtils.getResolvableConstructor(type), arguments);
    }

    /** {@code cdc: true} is short for {@code cdc.enabled: true}. */
    private Place switchOf(Place section, Place enabled) {
        known.value(section.name());
        known.value(enabled.name());
        return sources.find(enabled.name(), section.name())
                .map(property -> section.at(property.getName()))
                .orElse(enabled);
    }

    private Map<String, Object> map(Place place, ResolvableType valueType) {
        known.section(place.name());
        int depth = place.name().getNumberOfElements();
        Map<ConfigurationPropertyName, String> keys = new HashMap<>();
        Map<String, Object> map = new LinkedHashMap<>();
        // Variables come last, and add an entry only if they do not belong to one that a file has named.
        List<Sources.Entry> below = sources.entries().stream()
                .filter(entry -> place.name().isAncestorOf(entry.name()))
                .sorted(Comparator.comparing(Sources.Entry::variable))
                .toList();
        for (Sources.Entry entry : below) {
            if (entry.variable() && known.has(entry)) {
                continue;
            }
            ConfigurationPropertyName name =
                    valueType.toClass().isRecord() ? entry.name().chop(depth + 1) : entry.name();
            String key = IntStream.range(depth, name.getNumberOfElements())
                    .mapToObj(i -> name.getElement(i, Form.ORIGINAL))
                    .collect(Collectors.joining("."));
            String earlier = keys.putIfAbsent(name, key);
            if (earlier == null) {
                if (!entry.variable()) {
                    // An inbox needs nothing but its name.
                    place.at(name).markGiven();
                }
                Optional.ofNullable(read(place.at(name), valueType)).ifPresent(value -> map.put(key, value));
            } else if (!entry.variable() && !earlier.equals(key)) {
                place.at(name).wrong("Spring cannot tell this name from " + earlier + ". Spell them alike, or apart.");
            }
        }
        return map;
    }
}
