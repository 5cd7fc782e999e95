package dev.waybill.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.filter.FilteringParserDelegate;
import com.fasterxml.jackson.core.filter.JsonPointerBasedFilter;
import com.fasterxml.jackson.core.filter.TokenFilter;
import dev.waybill.internal.check.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Picks values out of JSON that another service wrote. It builds no tree, so numbers keep their digits. Its errors are
 * {@link IllegalArgumentException}s that never quote the JSON.
 */
public final class ForeignJson {

    private static final JsonFactory FACTORY = Json.newFactory();

    /** For finding where values end, so that one which is nested too deep does not hide those beside it. */
    private static final JsonFactory DEEP = FACTORY.rebuild()
            .streamReadConstraints(deeper(FACTORY.streamReadConstraints()))
            .build();

    /**
     * A member of an object.
     *
     * @param text a string's content or another scalar's spelling, or null for an object or an array
     * @param json the value as it was written
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Member(@Nullable String text, byte[] json) {}

    private ForeignJson() {}

    /** The scalar at a pointer, or null if there is none, or it is null. */
    public static @Nullable String scalarAt(byte[] json, String pointer) {
        try (JsonParser parser = new FilteringParserDelegate(
                FACTORY.createParser(json),
                new JsonPointerBasedFilter(pointer),
                TokenFilter.Inclusion.ONLY_INCLUDE_ALL,
                false)) {
            JsonToken token = parser.nextToken();
            if (token != null && token.isStructStart()) {
                throw new IllegalArgumentException(
                        "The body has an object or an array at " + Text.quote(pointer) + ", and no single value.");
            }
            return token == null || token == JsonToken.VALUE_NULL ? null : parser.getText();
        } catch (IOException e) {
            throw unreadable();
        }
    }

    /** The members of an object, without those that are null. */
    public static Map<String, Member> members(byte[] json) {
        Map<String, Member> members = new LinkedHashMap<>();
        try (JsonParser parser = DEEP.createParser(json)) {
            // Other encodings are read as characters, which have no byte offsets.
            if (parser.nextToken() != JsonToken.START_OBJECT
                    || parser.currentTokenLocation().getByteOffset() < 0) {
                throw new IllegalArgumentException("The body is not a JSON object in UTF-8.");
            }
            while (parser.nextToken() == JsonToken.FIELD_NAME) {
                String name = parser.currentName();
                if (parser.nextToken() != JsonToken.VALUE_NULL) {
                    members.put(name, member(parser, json));
                }
            }
        } catch (IOException e) {
            throw unreadable();
        }
        return members;
    }

    /** The elements of an array, each as it was written. */
    public static List<byte[]> elements(byte[] json, int most) {
        List<byte[]> elements = new ArrayList<>();
        try (JsonParser parser = DEEP.createParser(json)) {
            if (parser.nextToken() != JsonToken.START_ARRAY
                    || parser.currentTokenLocation().getByteOffset() < 0) {
                throw new IllegalArgumentException("The body is not a JSON array in UTF-8.");
            }
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                if (elements.size() == most) {
                    throw new IllegalArgumentException("The body has more than " + most + " elements.");
                }
                elements.add(member(parser, json).json());
            }
            if (parser.nextToken() != null) {
                throw unreadable();
            }
        } catch (IOException e) {
            throw unreadable();
        }
        return elements;
    }

    private static StreamReadConstraints deeper(StreamReadConstraints limits) {
        return limits.rebuild().maxNestingDepth(100_000).build();
    }

    private static Member member(JsonParser parser, byte[] json) throws IOException {
        JsonToken token = parser.currentToken();
        int start = (int) parser.currentTokenLocation().getByteOffset();
        String text = token.isScalarValue() ? parser.getText() : null;
        if (text != null && token != JsonToken.VALUE_STRING) {
            return new Member(text, text.getBytes(UTF_8));
        }
        parser.skipChildren();
        return new Member(text, Arrays.copyOfRange(json, start, (int)
                parser.currentLocation().getByteOffset()));
    }

    private static IllegalArgumentException unreadable() {
        return new IllegalArgumentException("The body is not JSON.");
    }
}
