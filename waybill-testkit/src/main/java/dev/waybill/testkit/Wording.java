package dev.waybill.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Events and values as a failure shows them: on one line, cut short, and unable to steer a terminal. */
final class Wording {

    private static final int MAX_ITEMS = 20;
    private static final int MAX_CHARS = 400;

    private Wording() {}

    /** Each item on a new line. */
    static <T> String list(List<T> items, Function<T, String> wording) {
        StringBuilder text = new StringBuilder();
        items.stream().limit(MAX_ITEMS).forEach(item -> text.append("\n  ").append(wording.apply(item)));
        return items.size() > MAX_ITEMS ? text + "\n  and " + (items.size() - MAX_ITEMS) + " more" : text.toString();
    }

    /** With its payload as it is stored, so that what is sealed stays sealed. */
    static String event(Event<byte[]> event) {
        String name = event.type()
                + (event.tenant() == null ? "" : " tenant " + value(event.tenant()))
                + (event.key() == null ? "" : " key " + value(event.key()));
        try {
            String payload =
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(event.payload())).toString();
            return name + " " + line(payload);
        } catch (CharacterCodingException binary) {
            return name + " (" + event.payload().length + " bytes of " + line(event.contentType()) + ")";
        }
    }

    static String value(@Nullable Object value) {
        if (value instanceof CharSequence) {
            return '"' + line(value.toString()) + '"';
        }
        // Wrapped, so that an array of any kind shows its elements.
        String wrapped = Arrays.deepToString(new Object[] {value});
        return line(wrapped.substring(1, wrapped.length() - 1));
    }

    /** Roughly. */
    static String time(Duration time) {
        if (time.toSeconds() < 2) {
            return time.toMillis() + " ms";
        }
        if (time.toMinutes() < 2) {
            return time.toSeconds() + " s";
        }
        return time.toHours() < 2 ? time.toMinutes() + " min" : time.toHours() + " h";
    }

    private static String line(String text) {
        StringBuilder line = new StringBuilder();
        text.codePoints().limit(MAX_CHARS).forEach(c -> {
            if (Character.isISOControl(c)) {
                line.append(c == '\n' ? "\\n" : String.format("\\u%04x", c));
            } else {
                line.appendCodePoint(c);
            }
        });
        return text.codePointCount(0, text.length()) > MAX_CHARS ? line + "..." : line.toString();
    }
}
