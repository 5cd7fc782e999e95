package dev.waybill.internal.publish;

import dev.waybill.GuardedRequest;
import dev.waybill.internal.store.RequestStore.Claim;
import dev.waybill.internal.store.TenantMark;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads an {@code Idempotency-Key}, and makes the digests that are stored in its place. Those never change. */
final class RequestKeys {

    static final int MAX_LENGTH = 255;

    /** The draft's form: a string of RFC 8941. */
    private static final Pattern QUOTED = Pattern.compile("\"(?:[ -~&&[^\"\\\\]]|\\\\[\"\\\\])++\"");

    /** What most clients send. A comma is where a proxy has joined two headers. */
    private static final Pattern BARE = Pattern.compile("[!-~&&[^\",]]+");

    private static final Pattern ESCAPE = Pattern.compile("\\\\(.)");

    private RequestKeys() {}

    /** Empty if it is malformed. */
    static Optional<String> parse(String header) {
        String value = header.trim();
        if (value.length() > 2 * MAX_LENGTH + 2) {
            return Optional.empty();
        }
        Optional<String> key = QUOTED.matcher(value).matches()
                ? Optional.of(
                        ESCAPE.matcher(value.substring(1, value.length() - 1)).replaceAll("$1"))
                : Optional.of(value).filter(BARE.asMatchPredicate());
        return key.filter(text -> text.length() <= MAX_LENGTH);
    }

    /** The key is not stored, and salts the fingerprint, so that nobody can try guesses at a body against that. */
    static Claim claim(TenantMark tenant, String caller, String key, GuardedRequest request) {
        return new Claim(
                digest(new byte[0], tenant.name(), caller, key),
                tenant,
                digest(request.body(), key, request.method(), request.target()),
                request.isolation());
    }

    private static String digest(byte[] last, String... texts) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            for (String text : texts) {
                // Characters and not UTF-8, in which all broken surrogates are one question mark.
                ByteBuffer part = ByteBuffer.allocate(4 + 2 * text.length()).putInt(text.length());
                part.asCharBuffer().put(text);
                digest.update(part.array());
            }
            return HexFormat.of().formatHex(digest.digest(last));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
