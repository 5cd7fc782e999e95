package dev.waybill.micrometer;

import dev.waybill.spi.Observer;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Observers that set up a listener's thread for one call, and put it back afterwards. A batch gets an entry in the MDC only if all
 * its events have the same one. None of these needs Micrometer.
 */
public final class ListenerContext {

    private ListenerContext() {}

    /**
     * Puts {@code waybill.subscription}, {@code waybill.event.id}, {@code waybill.event.type} and any {@code waybill.tenant}
     * in SLF4J's MDC.
     */
    public static Observer logFields() {
        return new LogFields();
    }

    /** Carries an entry of the publisher's MDC to the listener's, in a header of the same name. */
    public static Observer carryMdc(String key) {
        return new Carried(key, Slot.inMdc(key), false);
    }

    /** Like {@link #carry(String, Supplier, Consumer)}, for a thread-local value. */
    public static Observer carry(String header, ThreadLocal<String> value) {
        Objects.requireNonNull(value, "value");
        return carry(header, value::get, next -> {
            if (next == null) {
                value.remove();
            } else {
                value.set(next);
            }
        });
    }

    /**
     * Carries a value in a header. It is in place before the listener's transaction begins, so events that differ in it
     * never share one.
     *
     * @param get gives the current thread's value, or null
     * @param set changes it, and gets null for none. If it throws, the attempt fails without calling the listener.
     */
    public static Observer carry(String header, Supplier<@Nullable String> get, Consumer<@Nullable String> set) {
        return new Carried(
                header, new Slot(Objects.requireNonNull(get, "get"), Objects.requireNonNull(set, "set")), true);
    }
}
