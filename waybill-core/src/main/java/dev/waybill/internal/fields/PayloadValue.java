package dev.waybill.internal.fields;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Where a value is in a JSON payload.
 *
 * @param pointer its JSON Pointer
 * @param start the offset of its first byte
 * @param end the offset after its last
 */
public record PayloadValue(String pointer, int start, int end) {

    /** Its JSON text. */
    public byte[] in(byte[] payload) {
        return Arrays.copyOfRange(payload, start, end);
    }

    /** Swaps the JSON text of some values, which are in order and apart, and keeps every other byte. */
    public static byte[] replace(byte[] payload, List<PayloadValue> values, Function<PayloadValue, byte[]> with) {
        if (values.isEmpty()) {
            return payload;
        }
        ByteArrayOutputStream result = new ByteArrayOutputStream(payload.length + 128 * values.size());
        int copied = 0;
        for (PayloadValue value : values) {
            result.write(payload, copied, value.start - copied);
            result.writeBytes(with.apply(value));
            copied = value.end;
        }
        result.write(payload, copied, payload.length - copied);
        return result.toByteArray();
    }
}
