package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.function.IntPredicate;

/** Percent-encoding of UTF-8, which keeps text from being read as the syntax around it. */
final class Percent {

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private Percent() {}

    /** For any part of a URL. */
    static String strict(String text) {
        return encode(text, c -> Character.isLetterOrDigit(c) || "-._~".indexOf(c) >= 0);
    }

    /** As the CloudEvents HTTP binding asks. */
    static String attribute(String text) {
        return encode(text, c -> c > ' ' && c != '"' && c != '%');
    }

    /** Other headers have their own syntax, so they change only if HTTP cannot carry them. */
    static String ifNeeded(String text) {
        return fitsHeader(text) ? text : attribute(text);
    }

    static boolean fitsHeader(String text) {
        return text.chars().allMatch(c -> c >= ' ' && c < 0x7F) && text.equals(text.strip());
    }

    /** Throws {@link IllegalArgumentException} for a broken escape. */
    static String decode(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    }

    private static String encode(String text, IntPredicate plain) {
        StringBuilder encoded = new StringBuilder(text.length());
        for (byte b : text.getBytes(UTF_8)) {
            if (b > 0 && b < 0x7F && plain.test(b)) {
                encoded.append((char) b);
            } else {
                encoded.append('%').append(HEX.toHexDigits(b));
            }
        }
        return encoded.toString();
    }
}
