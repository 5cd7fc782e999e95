package dev.waybill.internal.event;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The JSON that Waybill reads or writes itself, whatever the codec. */
final class Json {

    private static final int MAX_DEPTH = 200;
    private static final JsonFactory FACTORY = newFactory();

    private Json() {}

    /** Limits only the depth: the payload's size limit bounds the rest. */
    static JsonFactory newFactory() {
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_DEPTH)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    static boolean isJson(String contentType) {
        String mediaType = contentType.split(";", -1)[0].strip().toLowerCase(Locale.ROOT);
        return mediaType.equals("application/json") || mediaType.endsWith("+json");
    }

    /** Refuses all but one JSON value. The parser's message is left out, because it can quote the payload. */
    static void requireValid(String type, byte[] payload) {
        String subject = "The payload of this " + type + " event";
        try (JsonParser parser = FACTORY.createParser(payload)) {
            boolean empty = parser.nextToken() == null;
            parser.skipChildren();
            if (empty || parser.nextToken() != null) {
                throw new IllegalArgumentException(
                        subject + " is not JSON: it is empty or holds several values. Give exactly one, such as {}.");
            }
        } catch (StreamConstraintsException e) {
            throw new IllegalArgumentException(subject + " is nested more than " + MAX_DEPTH + " deep. Flatten it.");
        } catch (IOException e) {
            JsonLocation at = e instanceof JsonProcessingException located ? located.getLocation() : null;
            throw new IllegalArgumentException(subject + " is not JSON"
                    + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
                    + ". Mend it, or publish it with NewEvent.bytes under another content type.");
        }
    }

    static @Nullable String writeHeaders(Map<String, String> headers) {
        if (headers.isEmpty()) {
            return null;
        }
        StringWriter text = new StringWriter();
        try (JsonGenerator json = FACTORY.createGenerator(text)) {
            json.writeStartObject();
            for (Map.Entry<String, String> header : headers.entrySet()) {
                json.writeStringField(header.getKey(), header.getValue());
            }
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    static Map<String, String> readHeaders(@Nullable String text) {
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
