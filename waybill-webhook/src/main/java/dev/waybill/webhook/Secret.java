package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A key of the Standard Webhooks scheme. */
final class Secret {

    private static final String PREFIX = "whsec_";
    private static final String ALGORITHM = "HmacSHA256";
    private static final int MIN_BYTES = 16;

    private final SecretKeySpec key;

    private Secret(byte[] key) {
        this.key = new SecretKeySpec(key, ALGORITHM);
    }

    static Secret parse(String text) {
        String secret =
                Objects.requireNonNull(text, "The webhook secret is null.").strip();
        String advice = " Make one with: echo whsec_$(openssl rand -base64 32)";
        byte[] key;
        try {
            key = Base64.getDecoder().decode(secret.startsWith(PREFIX) ? secret.substring(PREFIX.length()) : secret);
        } catch (IllegalArgumentException quotesTheSecret) {
            throw new IllegalArgumentException("The webhook secret is not whsec_ followed by base64." + advice);
        }
        if (key.length < MIN_BYTES) {
            throw new IllegalArgumentException(
                    "The webhook secret holds fewer than " + MIN_BYTES + " bytes, so it could be guessed." + advice);
        }
        return new Secret(key);
    }

    /** A key for another use, so that a signature made for one can never pass as the other's. */
    Secret derive(String purpose) {
        return new Secret(mac().doFinal(purpose.getBytes(UTF_8)));
    }

    /** A header's value, with one signature for each secret. */
    static String sign(List<Secret> secrets, String head, byte[] body) {
        return secrets.stream().map(secret -> secret.signature(head, body)).collect(Collectors.joining(" "));
    }

    /** Whether any signature in a header's value is by any of the secrets. */
    static boolean verify(List<Secret> secrets, String head, byte[] body, String signatures) {
        boolean valid = false;
        for (Secret secret : secrets) {
            byte[] expected = secret.signature(head, body).getBytes(US_ASCII);
            for (String given : signatures.split(" ", -1)) {
                valid |= MessageDigest.isEqual(expected, given.getBytes(UTF_8));
            }
        }
        return valid;
    }

    private String signature(String head, byte[] body) {
        Mac mac = mac();
        mac.update((head + ".").getBytes(UTF_8));
        return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(body));
    }

    private Mac mac() {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This JVM cannot compute " + ALGORITHM + ".", e);
        }
    }
}
