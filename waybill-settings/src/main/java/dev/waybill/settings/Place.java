package dev.waybill.settings;

import dev.waybill.SetupException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where a setting is, or would be, in a file or among an application's properties. A mistake is noted there and the work
 * goes on, so that the author sees all of them at once. Whatever refuses a value with an {@link IllegalArgumentException}
 * makes one, so the builders' own checks are the settings' too.
 */
public interface Place {

    /** The setting of this section that has the name, as the manual spells it. */
    Place in(String name);

    /** The entry of this map, whose key may be any text. */
    Place entry(String key);

    /** The item of this list that has the value, where items have places of their own. */
    default Place item(String value) {
        return this;
    }

    /** Also true of a value that could not be read, so that it is not reported as missing too. */
    boolean isGiven();

    /** Notes a mistake. The sentence must not quote a value that could be a secret. */
    void wrong(String problem);

    /** Notes a builder's refusal. */
    default void refused(String message) {
        wrong(Names.asSettings(message));
    }

    /** The file or folder at a location that the author wrote. */
    Path file(String location);

    /** The same, for a client that opens the file itself, and may never need to. */
    default String fileName(String location) {
        return file(location).toString();
    }

    /** The one that sees the optional modules, if the application has them. */
    ClassLoader classLoader();

    default boolean has(String name) {
        return in(name).isGiven();
    }

    default void require(String... names) {
        Stream.of(names).filter(name -> !has(name)).forEach(name -> in(name).wrong("It is missing."));
    }

    /** Reports each of these that is given. */
    default void refuse(String problem, String... names) {
        Stream.of(names).filter(this::has).forEach(name -> in(name).wrong(problem));
    }

    /** Returns whether exactly one of these is given, and notes a mistake if not. */
    default boolean requireOneOf(String... names) {
        if (Stream.of(names).noneMatch(this::has)) {
            wrong("Give it one of " + String.join(", ", names) + ".");
            return false;
        }
        return allowOneOf(names);
    }

    /** Returns whether at most one of these is given, and notes a mistake if not. */
    default boolean allowOneOf(String... names) {
        List<String> found = Stream.of(names).filter(this::has).toList();
        if (found.size() > 1) {
            wrong("It has " + String.join(" and ", found) + ". Keep one of them.");
        }
        return found.size() <= 1;
    }

    /** Empty if the value is absent or refused. */
    default <V, R> Optional<R> make(@Nullable V value, Function<V, R> function) {
        try {
            return Optional.ofNullable(value).map(function);
        } catch (IllegalArgumentException | SetupException refusal) {
            refused(String.valueOf(refusal.getMessage()));
            return Optional.empty();
        }
    }

    /** Returns whether there was a value, and it was taken. */
    default <V> boolean use(@Nullable V value, Consumer<V> setter) {
        return make(value, it -> {
                    setter.accept(it);
                    return it;
                })
                .isPresent();
    }

    /** Returns the items that were taken. */
    default List<String> useEach(List<String> items, Consumer<String> setter) {
        return items.stream().filter(value -> item(value).use(value, setter)).toList();
    }

    /** For an immutable target, which is returned as it was if the value is absent or refused. */
    default <T, V> T change(T target, @Nullable V value, BiFunction<T, V, T> wither) {
        return make(value, it -> wither.apply(target, it)).orElse(target);
    }
}
