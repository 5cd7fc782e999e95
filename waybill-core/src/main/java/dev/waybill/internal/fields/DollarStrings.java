package dev.waybill.internal.fields;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Looks for strings that begin with a dollar sign, without parsing. Every delivered payload passes through here. */
public final class DollarStrings {

    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final long ONES = 0x0101010101010101L;

    private DollarStrings() {}

    /** How often the text occurs, in a value or elsewhere. It begins with a quote and a dollar sign. */
    public static int count(byte[] payload, byte[] text) {
        int count = 0;
        int at = 0;
        for (; at <= payload.length - Long.BYTES; at += Long.BYTES) {
            if (hasDollar((long) WORD.get(payload, at))) {
                count += countWithDollarIn(payload, at, at + Long.BYTES, text);
            }
        }
        return count + countWithDollarIn(payload, at, payload.length, text);
    }

    public static boolean isAt(byte[] payload, int at, byte[] text) {
        return at + text.length <= payload.length && Arrays.equals(payload, at, at + text.length, text, 0, text.length);
    }

    /** The dollar signs become zero bytes, and only a zero byte starts a borrow. */
    private static boolean hasDollar(long word) {
        long differences = word ^ (ONES * '$');
        return ((differences - ONES) & ~differences & (ONES << 7)) != 0;
    }

    private static int countWithDollarIn(byte[] payload, int from, int to, byte[] text) {
        int count = 0;
        for (int i = Math.max(1, from); i < to; i++) {
            if (payload[i] == '$' && isAt(payload, i - 1, text)) {
                count++;
            }
        }
        return count;
    }
}
