package dev.waybill.dashboard.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import dev.waybill.internal.json.JsonForm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;

/** The API's JSON. Jackson writes the pages' records, and leaves the reports and times in them to {@link JsonForm}. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .addModule(reports())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private Json() {}

    public static Reply reply(int status, Object value) {
        try {
            return new Reply(status, "application/json", MAPPER.writeValueAsBytes(value));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static SimpleModule reports() {
        JsonForm form = new JsonForm();
        JsonSerializer<Object> serializer = new JsonSerializer<>() {
            @Override
            public void serialize(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
                provider.defaultSerializeValue(form.of(value), out);
            }
        };
        SimpleModule module = new SimpleModule().addSerializer(Instant.class, serializer);
        JsonForm.REPORTS.forEach(type -> module.addSerializer(type, serializer));
        return module;
    }

    static JsonNode read(byte[] body) {
        try {
            return MAPPER.readTree(body);
        } catch (IOException e) {
            throw Refusal.bad("The body is not one JSON value, or has a name twice.");
        }
    }
}
