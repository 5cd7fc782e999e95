package dev.waybill.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Signs as a webhook's sender does. */
public final class Hmac {

    private Hmac() {}

    public static String sha256(String secret, String text) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
            return HexFormat.of().formatHex(mac.doFinal(text.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The value of {@code Stripe-Signature}, signed now. */
    public static String stripe(String secret, String body) {
        long now = Instant.now().getEpochSecond();
        return "t=" + now + ",v1=" + sha256(secret, now + "." + body);
    }
}
