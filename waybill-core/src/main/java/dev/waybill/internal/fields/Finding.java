package dev.waybill.internal.fields;

import java.util.List;

/**
 * The values that a search of a payload found, in order. Each pointer repeats the names above it, so a megabyte could ask
 * for gigabytes of them, and there is a limit.
 *
 * @param spans every value's bytes. Past the limit, their pointers mean nothing.
 */
public record Finding(List<PayloadValue> spans, boolean pastLimit) {

    public static final Finding NOTHING = new Finding(List.of(), false);

    /** What to tell a person of a payload that is past the limit. */
    public static final String PAST_LIMIT =
            "The payload has too many sensitive, sealed or erased values under names that are too long.";

    /**
     * The values with their pointers.
     *
     * @throws IllegalArgumentException past the limit
     */
    public List<PayloadValue> values() {
        if (pastLimit) {
            throw new IllegalArgumentException(PAST_LIMIT);
        }
        return spans;
    }
}
