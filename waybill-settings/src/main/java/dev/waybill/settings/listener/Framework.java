package dev.waybill.settings.listener;

import java.lang.reflect.Method;
import java.time.Duration;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What each framework does in its own way. The first two refuse a text with an {@link IllegalArgumentException}.
 *
 * @param placeholders puts properties' values into a text
 * @param durations reads a duration that has a unit
 * @param calls gives the way to call a method on the bean of a listener method
 */
public record Framework<M extends ListenerMethod>(
        UnaryOperator<String> placeholders, Function<String, Duration> durations, BiFunction<M, Method, Call> calls) {

    @FunctionalInterface
    public interface Call {
        /** Throws what the method throws. */
        @Nullable
        Object invoke(Object... arguments) throws Exception;
    }

    String resolve(ListenerMethod method, String text) {
        try {
            return placeholders.apply(text).strip();
        } catch (IllegalArgumentException e) {
            throw method.mistake("has \"" + text + "\", which cannot be resolved. Set the property, or give a default"
                    + " after a colon.");
        }
    }

    /** A bare number is refused, because Spring would take it for milliseconds and Quarkus for seconds. */
    public Duration duration(String text) {
        String advice = "Give a duration with its unit, such as 500ms, 30s, 1h30m or 7d.";
        if (!text.matches(".*\\p{Alpha}")) {
            throw new IllegalArgumentException(advice);
        }
        try {
            return durations.apply(text);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(advice, e);
        }
    }
}
