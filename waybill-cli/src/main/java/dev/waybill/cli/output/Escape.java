package dev.waybill.cli.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** Makes stored text safe to show: what a terminal would obey, or would hide, is spelt out. */
public final class Escape {

    private static final int ZERO_WIDTH_NON_JOINER = 0x200C;
    private static final int ZERO_WIDTH_JOINER = 0x200D;

    private Escape() {}

    /** As one line. */
    public static String text(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            if (!isUnsafe(point)) {
                safe.appendCodePoint(point);
            } else if (point == '\n' || point == '\r' || point == '\t') {
                safe.append(point == '\n' ? "\\n" : point == '\r' ? "\\r" : "\\t");
            } else {
                for (char unit : Character.toChars(point)) {
                    safe.append("\\u").append(HexFormat.of().toHexDigits(unit));
                }
            }
        });
        return safe.toString();
    }

    /** A key, an id or a name, in quotes if a space at its edge would go unseen. */
    public static String name(String name) {
        return name.equals(name.strip()) ? name : '"' + name + '"';
    }

    /** As one word for a shell, so that a suggested command can be pasted whatever a name holds. */
    public static String word(String text) {
        if (text.matches("[\\w@%+:,./-][\\w@%+=:,./-]*")) {
            return text;
        }
        if (text.codePoints().noneMatch(Escape::isUnsafe)) {
            return "'" + text.replace("'", "'\\''") + "'";
        }
        return "$'" + HexFormat.of().withPrefix("\\x").formatHex(text.getBytes(UTF_8)) + "'";
    }

    /** Controls, line breaks, and the invisible characters that reorder text. Emoji and some scripts need joiners. */
    public static boolean isUnsafe(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR, Character.SURROGATE ->
                true;
            case Character.FORMAT -> point != ZERO_WIDTH_JOINER && point != ZERO_WIDTH_NON_JOINER;
            default -> false;
        };
    }
}
