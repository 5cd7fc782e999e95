package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import java.util.Arrays;
import java.util.List;

/** Values that tell nothing. */
public final class Blanks {

    static final byte[] NULL = "null".getBytes(UTF_8);

    private Blanks() {}

    /** Whether it is null or erased. */
    public static boolean isBlank(byte[] payload, PayloadValue value) {
        return SealedValues.isErased(payload, value)
                || Arrays.equals(payload, value.start(), value.end(), NULL, 0, NULL.length);
    }

    static byte[] without(byte[] payload, List<PayloadValue> values) {
        return PayloadValue.replace(payload, values, value -> NULL);
    }

    /** The names, strings and numbers that stay readable when these values are sealed. */
    static List<String> textsWithout(byte[] payload, List<PayloadValue> values) {
        return JsonWalk.texts(without(payload, values));
    }
}
