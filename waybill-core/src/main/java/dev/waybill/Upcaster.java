package dev.waybill;

import static dev.waybill.internal.check.Arguments.required;

import java.util.Map;

/**
 * Turns a payload of one version of its type into the next version. It runs each time an older event is read, on many
 * threads, and what is stored does not change.
 *
 * @see WaybillBuilder#upcaster
 */
@FunctionalInterface
public interface Upcaster {

    /**
     * Changes the payload in place. Objects are maps, arrays are lists, and every number is a {@code BigDecimal}.
     * Sensitive values are in the clear, and erased ones are null. If it throws, the event is FAILED.
     */
    void upcast(Map<String, Object> json);

    /** Gives a field of the payload another name. A payload without that field stays as it is. */
    static Upcaster rename(String from, String to) {
        required("old name", from);
        required("new name", to);
        return json -> {
            if (json.containsKey(from)) {
                json.put(to, json.remove(from));
            }
        };
    }

    /** Runs this one and then another, as one step. */
    default Upcaster andThen(Upcaster next) {
        required("upcaster", next);
        return json -> {
            upcast(json);
            next.upcast(json);
        };
    }
}
