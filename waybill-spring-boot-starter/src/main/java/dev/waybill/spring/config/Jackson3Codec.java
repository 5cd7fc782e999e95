package dev.waybill.spring.config;

import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.util.Optional;
import org.springframework.beans.factory.ListableBeanFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.introspect.ClassIntrospector;
import tools.jackson.databind.json.JsonMapper;

/** What {@link Jackson2Codec} is, for Jackson 3. */
final class Jackson3Codec implements PayloadCodec {

    private final JsonMapper mapper;

    private Jackson3Codec(JsonMapper applications) {
        mapper = applications
                .rebuild()
                .enable(
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .disable(SerializationFeature.INDENT_OUTPUT)
                .disable(
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .build();
    }

    static Optional<PayloadCodec> find(ListableBeanFactory beans) {
        return Optional.ofNullable(beans.getBeanProvider(JsonMapper.class).getIfAvailable())
                .map(Jackson3Codec::new);
    }

    @Override
    public String fieldName(Class<?> owner, String member) {
        JavaType type = mapper.constructType(owner);
        ClassIntrospector classes = mapper.serializationConfig().classIntrospectorInstance();
        return classes
                .introspectForSerialization(type, classes.introspectClassAnnotations(type))
                .findProperties()
                .stream()
                .filter(property -> member.equals(property.getInternalName()))
                .findFirst()
                .map(BeanPropertyDefinition::getName)
                .orElse(member);
    }

    @Override
    public byte[] encode(Object payload) throws IOException {
        try {
            return mapper.writeValueAsBytes(payload);
        } catch (JacksonException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public <T> T decode(byte[] payload, Class<T> type) throws IOException {
        try {
            return mapper.readValue(payload, type);
        } catch (JacksonException e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
