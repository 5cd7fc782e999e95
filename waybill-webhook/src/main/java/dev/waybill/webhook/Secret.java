package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.webhook.WebhookRules;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A key of the Standard Webhooks scheme. */
final class Secret {

    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    private Secret(byte[] key) {
        this.key = new SecretKeySpec(key, ALGORITHM);
    }

    static Secret parse(String text) {
        return new Secret(WebhookRules.key(text));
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
