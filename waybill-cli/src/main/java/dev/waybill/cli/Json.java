package dev.waybill.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.waybill.EventSummary;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.cli.output.Escape;
import dev.waybill.internal.json.JsonForm;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What {@code --json} prints. Its values may be the operations' reports, which come in their {@link JsonForm}. */
public final class Json {

    private static final JsonForm FORM = new JsonForm(Json::adjust);

    private Json() {}

    /** An object from names and values in turn. Unlike {@link Map#of}, it takes nulls and any number of them. */
    public static Map<String, @Nullable Object> object(@Nullable Object... namesAndValues) {
        return with(Map.of(), namesAndValues);
    }

    /** A report's members, and these beside them. */
    public static Map<String, @Nullable Object> with(Object report, @Nullable Object... namesAndValues) {
        Map<String, @Nullable Object> fields = FORM.members(report);
        for (int i = 0; i < namesAndValues.length; i += 2) {
            fields.put((String) Objects.requireNonNull(namesAndValues[i]), namesAndValues[i + 1]);
        }
        return fields;
    }

    /** A report or a map on one line, its fields sorted so that two runs can be compared. */
    public static void print(PrintWriter out, Object answer) {
        StringWriter text = new StringWriter();
        try (JsonGenerator generator = new JsonFactory().createGenerator(text)) {
            write(generator, FORM.members(answer));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // JSON allows some characters that a terminal obeys. Their escapes are JSON's own.
        out.println(Escape.text(text.toString()));
    }

    /** Where the command differs from the dashboard and Actuator. The manual lists these. */
    private static void adjust(Object report, Map<String, @Nullable Object> members) {
        if (report instanceof EventSummary) {
            members.replace("position", 0L, null);
            members.replace("version", 0L, null);
        } else if (report instanceof Trace.Journey journey) {
            members.remove("event");
            members.putAll(FORM.members(journey.event()));
        } else if (report instanceof Status.Subscription subscription) {
            members.put("backlogExact", subscription.exact());
        }
    }

    /** Without a mapper, which takes longer to start than most commands take to run. */
    private static void write(JsonGenerator generator, @Nullable Object value) throws IOException {
        if (value instanceof Map<?, ?> map) {
            generator.writeStartObject();
            for (Map.Entry<?, ?> field : map.entrySet()) {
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
        } else {
            generator.writeObject(value);
        }
    }
}
