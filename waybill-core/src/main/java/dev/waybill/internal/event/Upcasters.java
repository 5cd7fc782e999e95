package dev.waybill.internal.event;

import static dev.waybill.internal.check.Arguments.required;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.waybill.PermanentFailure;
import dev.waybill.Upcaster;
import dev.waybill.internal.check.Names;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** The steps from each type's older versions to its newer ones. */
public record Upcasters(Map<Step, Upcaster> steps) {

    public static final Upcasters NONE = new Upcasters(Map.of());

    /** The step from a version to the next. */
    public record Step(String type, int from) {}

    /** It is loaded only by a node that upcasts. */
    private static final class Trees {
        static final ObjectMapper MAPPER = JsonMapper.builder(Json.newFactory())
                .addModule(new SimpleModule().addDeserializer(Number.class, new JsonDeserializer<>() {
                    @Override
                    public Number deserialize(JsonParser json, DeserializationContext context) throws IOException {
                        return json.getDecimalValue();
                    }
                }))
                .addModule(new JavaTimeModule())
                .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
                .build();

        private Trees() {}
    }

    public Upcasters with(String type, int from, Upcaster upcaster) {
        Map<Step, Upcaster> more = new HashMap<>(steps);
        if (more.put(new Step(Names.eventType(type), TypeVersion.require(from)), required("upcaster", upcaster))
                != null) {
            throw new IllegalArgumentException(
                    type + " has two upcasters from version " + from + ". Join them with andThen().");
        }
        return new Upcasters(Map.copyOf(more));
    }

    /** Throws {@link PermanentFailure} if a step is missing or fails. */
    byte[] apply(String type, int from, int to, byte[] payload) throws IOException {
        Map<String, Object> json = Trees.MAPPER.readValue(payload, new TypeReference<>() {});
        if (json == null) {
            throw new IOException("The payload is null.");
        }
        for (int version = from; version < to; version++) {
            Upcaster step = steps.get(new Step(type, version));
            if (step == null) {
                throw new PermanentFailure("The event has version " + from + " of " + type + ", its listener takes"
                        + " version " + to + ", and there is no upcaster from version " + version + ". Give the builder"
                        + " one, and retry.");
            }
            try {
                step.upcast(json);
            } catch (RuntimeException e) {
                throw new PermanentFailure(
                        "The upcaster of " + type + " from version " + version + " threw. Mend it and retry.", e);
            }
        }
        return Trees.MAPPER.writeValueAsBytes(json);
    }
}
