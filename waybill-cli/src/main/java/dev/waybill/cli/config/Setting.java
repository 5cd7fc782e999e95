package dev.waybill.cli.config;

import dev.waybill.cli.CommandFailure;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a value has been read as, or nothing if it is absent or wrong. Like an {@link Optional}, except that a function
 * may refuse it, which becomes a mistake at the value's line. So the builders' own checks are the file's too.
 */
public final class Setting<T> {

    private final Value origin;
    private final @Nullable T read;

    Setting(Value origin, @Nullable T read) {
        this.origin = origin;
        this.read = read;
    }

    public <R> Setting<R> map(Function<T, R> function) {
        try {
            return new Setting<>(origin, read == null ? null : function.apply(read));
        } catch (IllegalArgumentException | CommandFailure refusal) {
            origin.refused(refusal);
            return new Setting<>(origin, null);
        }
    }

    /** Hands it to the consumer, and keeps it unless that refuses. */
    public Setting<T> tap(Consumer<T> consumer) {
        return map(value -> {
            consumer.accept(value);
            return value;
        });
    }

    /** Returns whether there was something to use, and it was taken. */
    public boolean use(Consumer<T> consumer) {
        return tap(consumer).read != null;
    }

    public T orElse(T fallback) {
        return read == null ? fallback : read;
    }

    public Optional<T> optional() {
        return Optional.ofNullable(read);
    }
}
