package dev.waybill.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds where values lie in the bytes of a JSON text, so that some can be replaced and the rest left alone. */
public final class JsonWalk {

    private static final JsonFactory FACTORY = Json.newFactory();
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};

    private JsonWalk() {}

    /** Steers a walk. A null state leaves a value out, with all that it holds. */
    public interface Guide<S> {

        @Nullable
        S member(S parent, String name);

        @Nullable
        S item(S parent, int index);

        /** The state of a value that has turned out to be neither an array nor null. */
        default S single(S state) {
            return state;
        }

        /** Called for a value after those that it holds. */
        void passed(S state, int start, int end);
    }

    /** The way to a value. */
    public record Place(@Nullable Place parent, String step) {

        public static final Place ROOT = new Place(null, "");

        public String pointer() {
            return appendTo(new StringBuilder()).toString();
        }

        private StringBuilder appendTo(StringBuilder pointer) {
            return parent == null
                    ? pointer
                    : parent.appendTo(pointer)
                            .append('/')
                            .append(step.replace("~", "~0").replace("/", "~1"));
        }
    }

    /** Takes values. */
    public interface Visitor {
        void visit(Place place, int start, int end);
    }

    /** False if the text is not one JSON value in UTF-8. */
    public static <S> boolean walk(byte[] json, S root, Guide<S> guide) {
        int skipped = json.length > 3 && Arrays.equals(json, 0, 3, BYTE_ORDER_MARK, 0, 3) ? 3 : 0;
        try (JsonParser parser = FACTORY.createParser(skipped == 0 ? json : withSpacesForMark(json))) {
            // In other encodings the parser counts characters.
            if (parser.nextToken() == null || parser.currentTokenLocation().getByteOffset() < 0) {
                return false;
            }
            value(parser, root, guide);
            return parser.nextToken() == null;
        } catch (IOException notJson) {
            return false;
        }
    }

    public static boolean everyValue(byte[] json, Visitor visitor) {
        return walk(json, Place.ROOT, new Guide<>() {
            @Override
            public Place member(Place parent, String name) {
                return new Place(parent, name);
            }

            @Override
            public Place item(Place parent, int index) {
                return new Place(parent, Integer.toString(index));
            }

            @Override
            public void passed(Place place, int start, int end) {
                visitor.visit(place, start, end);
            }
        });
    }

    /** The text of a string or a number, or null for any other value. */
    public static @Nullable String scalar(byte[] json, int start, int end) {
        try (JsonParser parser = FACTORY.createParser(json, start, end - start)) {
            JsonToken token = parser.nextToken();
            return token == JsonToken.VALUE_STRING || token.isNumeric() ? parser.getText() : null;
        } catch (IOException notJson) {
            return null;
        }
    }

    /** Every name, string and number in a JSON text, as far as it can be read. */
    public static List<String> texts(byte[] json) {
        return texts(json, true);
    }

    /** The same without the names. */
    public static List<String> scalars(byte[] json) {
        return texts(json, false);
    }

    private static List<String> texts(byte[] json, boolean names) {
        List<String> texts = new ArrayList<>();
        try (JsonParser parser = FACTORY.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue() ? token != JsonToken.VALUE_NULL : names && token == JsonToken.FIELD_NAME) {
                    texts.add(parser.getText());
                }
            }
        } catch (IOException notJson) {
            texts.add(new String(json, UTF_8));
        }
        return texts;
    }

    private static byte[] withSpacesForMark(byte[] json) {
        byte[] copy = json.clone();
        Arrays.fill(copy, 0, 3, (byte) ' ');
        return copy;
    }

    private static <S> void value(JsonParser parser, @Nullable S given, Guide<S> guide) throws IOException {
        if (given == null) {
            parser.skipChildren();
            return;
        }
        int start = tokenStart(parser);
        JsonToken token = parser.currentToken();
        S state = token == JsonToken.START_ARRAY || token == JsonToken.VALUE_NULL ? given : guide.single(given);
        if (token == JsonToken.START_OBJECT) {
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                S member = guide.member(state, parser.currentName());
                parser.nextToken();
                value(parser, member, guide);
            }
        } else if (token == JsonToken.START_ARRAY) {
            for (int i = 0; parser.nextToken() != JsonToken.END_ARRAY; i++) {
                value(parser, guide.item(state, i), guide);
            }
        }
        guide.passed(state, start, tokenEnd(parser));
    }

    private static int tokenStart(JsonParser parser) {
        return (int) parser.currentTokenLocation().getByteOffset();
    }

    /** The parser has read past the end of all but a string. */
    private static int tokenEnd(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.VALUE_STRING) {
            parser.finishToken();
            return (int) parser.currentLocation().getByteOffset();
        }
        return tokenStart(parser) + parser.getTextLength();
    }
}
