package dev.waybill.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Percent-decoding. The JDK's replaces bytes that are not UTF-8, which would make different ids equal. */
public final class Percent {

    private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}\\p{XDigit})++");
    private static final HexFormat HEX = HexFormat.of().withPrefix("%");

    private Percent() {}

    /** Empty if the escapes are not UTF-8. A percent sign that begins no escape stands for itself. */
    public static Optional<String> decode(String text) {
        StringBuilder decoded = new StringBuilder();
        Matcher escapes = ESCAPES.matcher(text);
        try {
            while (escapes.find()) {
                escapes.appendReplacement(decoded, "");
                decoded.append(UTF_8.newDecoder().decode(ByteBuffer.wrap(HEX.parseHex(escapes.group()))));
            }
        } catch (CharacterCodingException notText) {
            return Optional.empty();
        }
        return Optional.of(escapes.appendTail(decoded).toString());
    }
}
