package dev.waybill.settings;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A setting has the name of its record's component and of its builder's method, with hyphens. */
public final class Names {

    /** A word of its own, and so no part of a path or of a call. */
    private static final Pattern WORD = Pattern.compile("(?<![^\\s(])[a-z]++[A-Z][A-Za-z]*+(?=[.,;:)]?(?:\\s|$))");

    private static final Set<String> COMPONENTS = Stream.of(NodeSettings.class, InboxSettings.class)
            .flatMap(Names::componentsOf)
            .collect(Collectors.toUnmodifiableSet());

    private Names() {}

    /** Spells the settings that a builder's message names as their author does. */
    public static String asSettings(String message) {
        return WORD.matcher(message)
                .replaceAll(word -> COMPONENTS.contains(word.group()) ? dashed(word.group()) : word.group());
    }

    static List<String> in(Class<?> section) {
        return Stream.of(section.getRecordComponents())
                .map(component -> dashed(component.getName()))
                .toList();
    }

    static String dashed(String javaName) {
        return javaName.replaceAll("[A-Z]", "-$0").toLowerCase(Locale.ROOT);
    }

    private static Stream<String> componentsOf(Type type) {
        if (type instanceof ParameterizedType collection) {
            return Stream.of(collection.getActualTypeArguments()).flatMap(Names::componentsOf);
        }
        return type instanceof Class<?> section && section.isRecord()
                ? Stream.of(section.getRecordComponents())
                        .flatMap(each -> Stream.concat(Stream.of(each.getName()), componentsOf(each.getGenericType())))
                : Stream.empty();
    }
}
