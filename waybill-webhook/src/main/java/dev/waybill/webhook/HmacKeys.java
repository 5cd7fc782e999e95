package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.waybill.webhook.WebhookVerifier.Hash;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Secrets whose text is itself the key, where that of a {@link Secret} is decoded first. */
final class HmacKeys {

    private static final int MIN_BYTES = 16;

    private final Hash hash;
    private final List<SecretKeySpec> keys;

    HmacKeys(Hash hash) {
        this(requireNonNull(hash, "The hash is null."), List.of());
    }

    private HmacKeys(Hash hash, List<SecretKeySpec> keys) {
        this.hash = hash;
        this.keys = keys;
    }

    Hash hash() {
        return hash;
    }

    HmacKeys with(String secret) {
        byte[] key =
                requireNonNull(secret, "The webhook secret is null.").strip().getBytes(UTF_8);
        if (key.length < MIN_BYTES) {
            throw new IllegalArgumentException("The webhook secret holds fewer than " + MIN_BYTES
                    + " bytes, so it could be guessed. Make one with: openssl rand -hex 32");
        }
        SecretKeySpec added = new SecretKeySpec(key, "Hmac" + hash);
        return new HmacKeys(hash, Stream.concat(keys.stream(), Stream.of(added)).toList());
    }

    /** Whether any of the signatures, in hex or in base64, is by any of the keys. Each comparison takes constant time. */
    boolean verify(String head, byte[] body, List<String> signatures) {
        boolean valid = false;
        for (SecretKeySpec key : keys) {
            byte[] expected = sign(key, head, body);
            byte[] hex = HexFormat.of().formatHex(expected).getBytes(UTF_8);
            byte[] base64 = Base64.getEncoder().encode(expected);
            for (String given : signatures) {
                valid |= MessageDigest.isEqual(
                        hex, given.toLowerCase(Locale.ROOT).getBytes(UTF_8));
                valid |= MessageDigest.isEqual(base64, given.getBytes(UTF_8));
            }
        }
        return valid;
    }

    private static byte[] sign(SecretKeySpec key, String head, byte[] body) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            mac.update(head.getBytes(UTF_8));
            return mac.doFinal(body);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot compute " + key.getAlgorithm() + ".", e);
        }
    }
}
