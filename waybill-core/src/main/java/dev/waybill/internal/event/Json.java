package dev.waybill.internal.event;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The JSON that Waybill reads or writes itself, whatever the codec. */
public final class Json {

    private static final int MAX_DEPTH = 200;
    private static final JsonFactory FACTORY = newFactory();

    private Json() {}

    /** Limits only the depth: the payload's size limit bounds the rest. */
    public static JsonFactory newFactory() {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    /** A content type without its parameters. */
    public static String mediaType(String contentType) {
        return contentType.split(";", -1)[0].strip().toLowerCase(Locale.ROOT);
    }

    public static boolean isJson(String contentType) {
        String mediaType = mediaType(contentType);
        return mediaType.endsWith("/json") || mediaType.endsWith("+json");
    }

    /** Refuses all but one JSON value. */
    static void requireValid(String type, byte[] payload) {
        problem(payload).ifPresent(problem -> {
            throw new IllegalArgumentException("The payload of this " + type + " event " + problem
                    + ". Mend it, or publish it with NewEvent.bytes under another content type.");
        });
    }

    /** Why it is not one JSON value, as a predicate. The parser's message is left out, because it can quote the text. */
    public static Optional<String> problem(byte[] text) {
        try (JsonParser parser = FACTORY.createParser(text)) {
            boolean empty = parser.nextToken() == null;
            parser.skipChildren();
            return empty || parser.nextToken() != null
                    ? Optional.of("is not JSON: it is empty or holds several values")
                    : Optional.empty();
        } catch (StreamConstraintsException e) {
            return Optional.of("is nested more than " + MAX_DEPTH + " deep");
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException located ? located.getLocation() : null;
            return Optional.of(
                    "is not JSON" + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr()));
        }
    }

    public static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }

    /** Leaves out each member whose value is this string, and puts null for it in an array. Empty if it is the whole text. */
    public static Optional<byte[]> without(byte[] text, String marker) {
        ByteArrayOutputStream rest = new ByteArrayOutputStream(text.length);
        try (JsonParser parser = FACTORY.createParser(text);
                JsonGenerator json = FACTORY.createGenerator(rest)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                String name = token == JsonToken.FIELD_NAME ? parser.currentName() : null;
                JsonToken value = name == null ? token : parser.nextToken();
                boolean marked = value == JsonToken.VALUE_STRING && marker.equals(parser.getText());
                if (marked && parser.getParsingContext().inRoot()) {
                    return Optional.empty();
                }
                if (name != null && marked) {
                    continue;
                }
                if (name != null) {
                    json.writeFieldName(name);
                }
                if (marked) {
                    json.writeNull();
                } else if (value.isNumeric()) {
                    // As it was written, since an amount must not pass through a double.
                    json.writeNumber(parser.getText());
                } else {
                    json.copyCurrentEvent(parser);
                }
            }
        } catch (IOException e) {
            // The parser's message can quote the text.
            throw new IllegalArgumentException("The payload is not JSON.");
        }
        return Optional.of(rest.toByteArray());
    }

    public static @Nullable String writeHeaders(Map<String, String> headers) {
        return headers.isEmpty() ? null : write(headers, false);
    }

    /** An object that any database stores unchanged, even if its strings are not Unicode text. */
    public static String writeAscii(Map<String, String> members) {
        return write(members, true);
    }

    private static String write(Map<String, String> members, boolean ascii) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            if (ascii) {
                json.setHighestNonEscapedChar(0x7E);
            }
            json.writeStartObject();
            for (Map.Entry<String, String> member : members.entrySet()) {
                json.writeStringField(member.getKey(), member.getValue());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public static Map<String, String> readHeaders(@Nullable String text) {
        if (text == null) {
            return Map.of();
        }
        Map<String, String> headers = new LinkedHashMap<>();
        try (JsonParser json = FACTORY.createParser(text)) {
            json.nextToken();
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                headers.put(json.currentName(), json.nextTextValue());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Collections.unmodifiableMap(headers);
    }
}
