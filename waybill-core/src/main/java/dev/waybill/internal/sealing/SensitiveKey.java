package dev.waybill.internal.sealing;

import dev.waybill.internal.check.Text;

/** An event's key is one of its sensitive values. */
public final class SensitiveKey extends IllegalArgumentException {

    private final transient String key;

    SensitiveKey(String type, String pointer, String key) {
        super("The key of this " + type + " event is its sensitive value at " + Text.quote(pointer)
                + ", and keys are stored in the clear. Key it by an id.");
        this.key = key;
    }

    /** So that a message that is set aside can be kept without it. */
    public String key() {
        return key;
    }
}
