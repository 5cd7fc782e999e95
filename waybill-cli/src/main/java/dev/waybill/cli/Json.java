package dev.waybill.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.cli.output.Escape;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints. Times are RFC 3339 text in UTC, and durations are seconds. */
public final class Json {

    private Json() {}

    /** An object from names and values in turn. Unlike {@link Map#of}, it takes nulls and any number of them. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> fields = new HashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            fields.put((String) Objects.requireNonNull(namesAndValues[i]), namesAndValues[i + 1]);
        }
        return fields;
    }

    /** One object on one line, its fields sorted so that two runs can be compared. */
    public static void print(PrintWriter out, Map<String, ?> fields) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = new JsonFactory().createGenerator(text)) {
            write(generator, fields);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // JSON allows some characters that a terminal obeys. Their escapes are JSON's own.
        out.println(Escape.text(text.toString()));
    }

    /** A mapper takes longer to start than most commands take to run, so only unusual values get one. */
    private static void write(JsonGenerator generator, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> map) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> field : new TreeMap<Object, Object>(map).entrySet()) {
                generator.writeFieldName(field.getKey().toString());
                write(generator, field.getValue());
            }
            generator.writeEndObject();
        } else if (value instanceof Collection<?> items) {
            generator.writeStartArray();
            for (Object item : items) {
                write(generator, item);
            }
            generator.writeEndArray();
        } else if (value instanceof Instant || value instanceof Enum) {
            generator.writeString(value.toString());
        } else if (value instanceof Duration duration) {
            generator.writeNumber(BigDecimal.valueOf(duration.toMillis(), 3)
                    .stripTrailingZeros()
                    .toPlainString());
        } else if (value == null || value instanceof String || value instanceof Number || value instanceof Boolean) {
            generator.writeObject(value);
        } else {
            new ObjectMapper().writeValue(generator, value);
        }
    }
}
