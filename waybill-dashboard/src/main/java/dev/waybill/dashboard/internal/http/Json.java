package dev.waybill.dashboard.internal.http;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.waybill.EventSummary;
import dev.waybill.FailedEvent;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.Status;
import dev.waybill.Throughput;
import dev.waybill.Trace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/** The API's JSON. Times and durations are in ISO 8601. */
public final class Json {
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .addModule(operationsTypes())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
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

    private static SimpleModule operationsTypes() {
        SimpleModule module = new SimpleModule();
        Stream.of(
                        Status.class,
                        Status.Subscription.class,
                        Throughput.class,
                        Trace.Journey.class,
                        Trace.Fate.class,
                        EventSummary.class,
                        FailedEvent.class,
                        Operations.FailureGroup.class,
                        Operations.Action.class)
                .forEach(type -> module.addSerializer(type, new Accessors(type)));
        module.addSerializer(
                SetAside.class, new Accessors(SetAside.class, "key", "waiting", "behind", "waitingBehind"));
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
