package dev.waybill.dashboard.internal.show;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import dev.waybill.dashboard.internal.show.Payload.Piece;
import dev.waybill.internal.fields.SealedValues;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Indents JSON. Each token is copied as it was written, so digits, escapes and repeated names all survive. */
final class JsonLayout {
    private static final JsonFactory JSON = new JsonFactory();

    /** A string, with its colon if it is a name; an empty container; punctuation; or a number or a literal. */
    private static final Pattern TOKEN =
            Pattern.compile("(\"(?:[^\"\\\\]++|\\\\.)*+\")(\\s*+:)?|\\{\\s*+}|\\[\\s*+]|[{}\\[\\],]|[^\\s{}\\[\\],]++");

    private final List<Piece> pieces = new ArrayList<>();
    private int characters;
    private int depth;

    private JsonLayout() {}

    /** Empty if the text is not JSON. */
    static Optional<Payload> of(String text, int bytes) {
        String json = text.startsWith("\uFEFF") ? text.substring(1) : text;
        if (!isJson(json)) {
            return Optional.empty();
        }
        JsonLayout layout = new JsonLayout();
        Matcher token = TOKEN.matcher(json);
        while (layout.characters <= Payload.MOST_CHARACTERS && token.find()) {
            layout.take(token);
        }
        return Optional.of(new Payload("JSON", bytes, layout.characters > Payload.MOST_CHARACTERS, layout.pieces));
    }

    private static boolean isJson(String text) {
        try (JsonParser parser = JSON.createParser(text)) {
            return parser.nextToken() != null && parser.skipChildren().nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }

    private void take(Matcher token) {
        String text = token.group();
        if (token.group(2) != null) {
            add("name", token.group(1));
            add("", ": ");
        } else if (token.group(1) != null) {
            string(text);
        } else {
            switch (text) {
                case "{", "[" -> add("", text + lineBreak(++depth));
                case "}", "]" -> add("", lineBreak(--depth) + text);
                case "," -> add("", text + lineBreak(depth));
                default -> add(text.matches("(?s)[{\\[].*") ? "" : "literal", text.replaceAll("\\s", ""));
            }
        }
    }

    private void string(String quoted) {
        String content = quoted.substring(1, quoted.length() - 1);
        if (SealedValues.isEnvelope(content)) {
            add("sealed", "sealed with " + SealedValues.keyName(content));
        } else if (content.equals(SealedValues.ERASED)) {
            add("sealed", "erased");
        } else {
            add("string", quoted);
        }
    }

    private void add(String kind, String text) {
        characters += text.length();
        pieces.add(new Piece(kind, Payload.beginning(text)));
    }

    private static String lineBreak(int depth) {
        return "\n" + "  ".repeat(depth);
    }
}
