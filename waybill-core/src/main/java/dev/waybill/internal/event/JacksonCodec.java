package dev.waybill.internal.event;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;

/** The default codec. Amounts keep their digits, and a class may gain or lose fields while its events are stored. */
public final class JacksonCodec implements PayloadCodec {

    private final ObjectMapper mapper = JsonMapper.builder(Json.newFactory())
            .addModules(new JavaTimeModule(), new Jdk8Module())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .disable(
                    DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                    DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                    DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
            .build();

    @Override
    public String fieldName(Class<?> owner, String member) {
        return mapper.getSerializationConfig().introspect(mapper.constructType(owner)).findProperties().stream()
                .filter(property -> property.getInternalName().equals(member))
                .map(BeanPropertyDefinition::getName)
                .findFirst()
                .orElse(member);
    }

    @Override
    public byte[] encode(Object payload) throws IOException {
        return mapper.writeValueAsBytes(payload);
    }

    @Override
    public <T> T decode(byte[] payload, Class<T> type) throws IOException {
        return mapper.readValue(payload, type);
    }
}
