package dev.waybill.internal.event;

/** Makes the pointers of one payload. Each repeats the names above it, so a megabyte could ask for gigabytes of them. */
public final class PointerBudget {

    private static final int BASE_CHARACTERS = 4 << 20;
    private static final int CHARACTERS_PER_BYTE = 16;

    private long left;

    public PointerBudget(byte[] payload) {
        left = BASE_CHARACTERS + (long) CHARACTERS_PER_BYTE * payload.length;
    }

    public String pointerTo(JsonWalk.Place place) {
        String pointer = place.pointer();
        left -= pointer.length();
        if (left < 0) {
            throw new IllegalArgumentException(
                    "The payload has too many sensitive, sealed or erased values under names that are too long.");
        }
        return pointer;
    }
}
