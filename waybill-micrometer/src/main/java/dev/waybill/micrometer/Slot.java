package dev.waybill.micrometer;

import dev.waybill.Event;
import dev.waybill.spi.Observer;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/** A value that each thread has its own of. */
record Slot(Supplier<@Nullable String> get, Consumer<@Nullable String> set) {

    /** Ids and headers can come from outside, and must not forge a log line or steer a terminal. */
    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    static Slot inMdc(String key) {
        return new Slot(() -> MDC.get(key), value -> {
            if (value == null) {
                MDC.remove(key);
            } else {
                MDC.put(key, UNPRINTABLE.matcher(value).replaceAll("\uFFFD"));
            }
        });
    }

    /** Holds the value until the scope closes. */
    Observer.Scope hold(@Nullable String value) {
        String before = get.get();
        set.accept(value);
        return () -> set.accept(before);
    }

    /** Holds what all of the events agree on, or else nothing. */
    Observer.Scope holdShared(List<Event<byte[]>> events, Function<Event<?>, @Nullable String> part) {
        String first = part.apply(events.get(0));
        boolean shared = events.stream().skip(1).allMatch(event -> Objects.equals(first, part.apply(event)));
        return hold(shared ? first : null);
    }
}
