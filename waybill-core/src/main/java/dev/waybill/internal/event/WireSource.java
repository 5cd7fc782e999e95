package dev.waybill.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;

/** A source as it is sent. Waybill allows any text, and CloudEvents only a URI reference. */
public final class WireSource {

    private WireSource() {}

    /** Receivers' claims and sealed values depend on the result, so it never changes. */
    public static String encode(String source) {
        if (isUriReference(source)) {
            return source;
        }
        StringBuilder encoded = new StringBuilder();
        for (byte b : source.getBytes(UTF_8)) {
            boolean plain = b > 0 && (Character.isLetterOrDigit(b) || "-._~".indexOf(b) >= 0);
            // Only a single leading slash is sure to parse.
            boolean slash = b == '/' && encoded.length() != 1;
            encoded.append(plain || slash ? Character.toString(b) : String.format("%%%02X", b));
        }
        return encoded.toString();
    }

    /** The source that is encoded as this text, or else the text itself. */
    public static String decode(String sent) {
        return Percent.decode(sent)
                .filter(source -> source.indexOf('\0') < 0 && encode(source).equals(sent))
                .orElse(sent);
    }

    public static boolean isUriReference(String source) {
        try {
            return new URI(source).toString().equals(source);
        } catch (URISyntaxException e) {
            return false;
        }
    }
}
