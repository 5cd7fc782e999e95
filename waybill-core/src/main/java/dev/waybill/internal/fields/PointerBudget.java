package dev.waybill.internal.fields;

import dev.waybill.internal.event.JsonWalk;
import java.util.List;

/** Makes the pointers of one payload, up to the limit of a {@link Finding}. */
final class PointerBudget {

    private static final int BASE_CHARACTERS = 4 << 20;
    private static final int CHARACTERS_PER_BYTE = 16;

    private long left;

    PointerBudget(byte[] payload) {
        left = BASE_CHARACTERS + (long) CHARACTERS_PER_BYTE * payload.length;
    }

    PayloadValue valueAt(JsonWalk.Place place, int start, int end) {
        String pointer = left < 0 ? "" : place.pointer();
        left -= pointer.length();
        return new PayloadValue(pointer, start, end);
    }

    Finding finding(List<PayloadValue> values) {
        return new Finding(values, left < 0);
    }
}
