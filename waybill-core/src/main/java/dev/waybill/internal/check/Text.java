package dev.waybill.internal.check;

import static dev.waybill.internal.check.Arguments.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;

/** Measuring users' text, and making it safe to store or show. */
public final class Text {

    private static final int MAX_QUOTED_CHARS = 255;

    private Text() {}

    /** Encodes text, refusing what would silently turn into a question mark. */
    public static byte[] toUtf8(String what, String text) {
        requireWellFormed(what, required(what, text));
        return text.getBytes(UTF_8);
    }

    /** The size in UTF-8 of text that a database column can hold unchanged. */
    static int storedSize(String what, String text) {
        if (text.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(
                    "The " + what + " contains a NUL character, which cannot be stored as text. Remove or encode it.");
        }
        return toUtf8(what, text).length;
    }

    /** Text in quotes for a message or a log line: cut short, on one line, and unable to steer a terminal. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        text.codePoints().limit(MAX_QUOTED_CHARS).forEach(c -> {
            if (Character.isISOControl(c) || isSurrogate(c)) {
                quoted.append(String.format("\\u%04x", c));
            } else {
                quoted.appendCodePoint(c);
            }
        });
        boolean cut = text.codePoints().skip(MAX_QUOTED_CHARS).findAny().isPresent();
        return quoted.append(cut ? "\"..." : "\"").toString();
    }

    /** Replaces what cannot be stored or shown, except line breaks and tabs, and cuts at a size in UTF-8. */
    public static String clean(String text, int maxBytes) {
        StringBuilder clean = new StringBuilder();
        int bytes = 0;
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            i += Character.charCount(c);
            if (isSurrogate(c) || (Character.isISOControl(c) && c != '\n' && c != '\t')) {
                c = 0xFFFD;
            }
            bytes += c < 0x80 ? 1 : c < 0x800 ? 2 : c < 0x10000 ? 3 : 4;
            if (bytes > maxBytes) {
                break;
            }
            clean.appendCodePoint(c);
        }
        return clean.toString();
    }

    /** A duration as people write it. */
    public static String of(Duration duration) {
        if (duration.toNanosPart() != 0) {
            boolean wholeMillis = duration.toNanosPart() % 1_000_000 == 0 && Math.abs(duration.toDays()) < 1000;
            return wholeMillis ? duration.toMillis() + " ms" : duration.toString();
        }
        long seconds = duration.toSeconds();
        if (seconds == 0 || seconds % 60 != 0) {
            return seconds + " s";
        }
        if (seconds % 3600 != 0) {
            return seconds / 60 + " min";
        }
        return seconds % 86_400 != 0 ? seconds / 3600 + " h" : seconds / 86_400 + " d";
    }

    private static void requireWellFormed(String what, String text) {
        for (int i = 0; i < text.length(); ) {
            int c = text.codePointAt(i);
            if (isSurrogate(c)) {
                throw new IllegalArgumentException("The " + what + " has half of a surrogate pair at index " + i
                        + ", so it is not Unicode text. Do not cut text in the middle of a character.");
            }
            i += Character.charCount(c);
        }
    }

    private static boolean isSurrogate(int codePoint) {
        return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    }
}
