package dev.waybill.settings;

import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The records, filled from an {@link Input}. A component is a record, a map of records or texts, a list of texts, or a
 * single value. One that is absent or wrong is null, false or empty.
 *
 * @param node what every host has
 * @param own what only this host has, beside it at the top
 */
public record Settings<T extends Record>(NodeSettings node, T own) {

    public static <T extends Record> Settings<T> read(Input top, Class<T> own) {
        top.section(Stream.concat(Names.in(own).stream(), Names.in(NodeSettings.class).stream())
                .toList());
        return new Settings<>(
                create(NodeSettings.class, components(NodeSettings.class, top::in)),
                create(own, components(own, top::in)));
    }

    private static @Nullable Object bind(Input input, Type type) {
        if (type instanceof ParameterizedType collection) {
            return collection.getRawType() == List.class
                    ? input.list()
                    : map(input, (Class<?>) collection.getActualTypeArguments()[1]);
        }
        if (type == boolean.class) {
            return Boolean.TRUE.equals(input.value(Boolean.class));
        }
        Class<?> plain = (Class<?>) type;
        return plain.isRecord() ? section(input, plain) : input.value(plain);
    }

    private static @Nullable Object section(Input input, Class<?> type) {
        boolean isSection = input.section(Names.in(type));
        // Spring learns whether a section is given only by looking for each of its settings.
        List<@Nullable Object> components =
                components(type, name -> name.equals(Input.SWITCH) ? input.switchOf() : input.in(name));
        return isSection && input.isGiven() ? create(type, components) : null;
    }

    private static Map<String, Object> map(Input input, Class<?> valueType) {
        Map<String, Object> map = new LinkedHashMap<>();
        input.entries(
                valueType.isRecord(),
                (key, entry) -> Optional.ofNullable(bind(entry, valueType)).ifPresent(value -> map.put(key, value)));
        return map;
    }

    private static List<@Nullable Object> components(Class<?> type, Function<String, Input> inputs) {
        List<@Nullable Object> values = new ArrayList<>();
        for (RecordComponent component : type.getRecordComponents()) {
            values.add(bind(inputs.apply(Names.dashed(component.getName())), component.getGenericType()));
        }
        return values;
    }

    private static <R> R create(Class<R> type, List<@Nullable Object> components) {
        try {
            Constructor<R> canonical = type.getDeclaredConstructor(Stream.of(type.getRecordComponents())
                    .map(RecordComponent::getType)
                    .toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            return canonical.newInstance(components.toArray());
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Could not create " + type.getSimpleName() + ".", e);
        }
    }
}
