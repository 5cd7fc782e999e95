package dev.waybill.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a claim keeps of its event's type and key. It is a digest, since a claim outlasts an erased key. */
public final class Fingerprint {

    private static final int BYTES = 16;

    private Fingerprint() {}

    /** The SQL of migration 2 computes the same. */
    public static byte[] of(String type, @Nullable String key) {
        try {
            byte[] text = (type + '\n' + Objects.requireNonNullElse(key, "")).getBytes(UTF_8);
            return Arrays.copyOf(MessageDigest.getInstance("SHA-256").digest(text), BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
