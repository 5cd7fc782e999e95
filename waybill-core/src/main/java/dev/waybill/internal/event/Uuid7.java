package dev.waybill.internal.event;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.UUID;

/** Version 7 UUIDs (RFC 9562). They begin with the time, so new claims land at the end of their index. */
final class Uuid7 {

    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int RANDOM_BYTES = 10;
    /** Drawn for many ids at once, because each call to the generator is slow. */
    private static final ByteBuffer ENTROPY =
            ByteBuffer.allocate(100 * RANDOM_BYTES).limit(0);

    private Uuid7() {}

    static synchronized String next() {
        if (!ENTROPY.hasRemaining()) {
            RANDOM.nextBytes(ENTROPY.array());
            ENTROPY.clear();
        }
        long high = (System.currentTimeMillis() << 16) | 0x7000 | (ENTROPY.getShort() & 0x0FFF);
        long low = (ENTROPY.getLong() >>> 2) | Long.MIN_VALUE;
        return new UUID(high, low).toString();
    }
}
