package dev.waybill.dashboard.internal.show;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/**
 * Bytes for a person to read: as indented JSON, as text, or as a hex dump.
 *
 * @param cut whether only the beginning is shown
 */
public record Payload(
        String format, int bytes, boolean cut, @JsonIgnore List<Piece> pieces) {
    static final int MOST_CHARACTERS = 64 * 1024;

    private static final int MOST_DUMPED = 4096;
    private static final int ROW = 16;

    /** A run of text. Its kind is a class of the style sheet, or empty. */
    public record Piece(String kind, String text) {}

    public static Payload of(byte[] bytes) {
        String text;
        try {
            text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notText) {
            return dump(bytes);
        }
        if (text.indexOf(0) >= 0) {
            return dump(bytes);
        }
        return JsonLayout.of(text, bytes.length)
                .orElseGet(() -> new Payload(
                        "text",
                        bytes.length,
                        text.length() > MOST_CHARACTERS,
                        List.of(new Piece("", beginning(text)))));
    }

    @JsonProperty
    public String text() {
        return pieces.stream().map(Piece::text).collect(joining());
    }

    static String beginning(String text) {
        return text.length() <= MOST_CHARACTERS
                ? text
                : text.substring(0, text.offsetByCodePoints(MOST_CHARACTERS + 1, -1));
    }

    private static Payload dump(byte[] bytes) {
        StringBuilder rows = new StringBuilder();
        for (int start = 0; start < Math.min(bytes.length, MOST_DUMPED); start += ROW) {
            int end = Math.min(bytes.length, start + ROW);
            rows.append(String.format(
                    Locale.ROOT,
                    "%04x  %-47s  ",
                    start,
                    HexFormat.ofDelimiter(" ").formatHex(bytes, start, end)));
            for (int i = start; i < end; i++) {
                rows.append(bytes[i] >= ' ' && bytes[i] <= '~' ? (char) bytes[i] : '.');
            }
            rows.append('\n');
        }
        return new Payload("binary", bytes.length, bytes.length > MOST_DUMPED, List.of(new Piece("", rows.toString())));
    }
}
