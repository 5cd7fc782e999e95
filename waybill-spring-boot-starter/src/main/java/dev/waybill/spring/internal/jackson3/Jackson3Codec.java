package dev.waybill.spring.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.waybill.internal.classes.Introspection;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Collectors;
import org.springframework.beans.factory.ListableBeanFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * What {@link dev.waybill.jackson.JacksonCodec} is, for Jackson 3. The two share their rules, and no class of Jackson's,
 * so each class in this package has a twin in that one.
 */
public final class Jackson3Codec implements PayloadCodec {

    private final JsonMapper mapper;
    private final MapperIntrospection introspection;

    private Jackson3Codec(JsonMapper given) {
        Include inclusion =
                given.serializationConfig().getDefaultPropertyInclusion().getValueInclusion();
        introspection = new MapperIntrospection(this::mapper, inclusion == Include.NON_DEFAULT);
        boolean refusesNull = given.isEnabled(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);
        JsonMapper.Builder builder = given.rebuild()
                .addModule(new SimpleModule("waybill")
                        .setDeserializerModifier(new StrictReading(introspection, refusesNull))
                        .setSerializerModifier(new ExactWriting()))
                .enable(
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .disable(EnumFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(SerializationFeature.INDENT_OUTPUT);
        if (inclusion == Include.NON_EMPTY || inclusion == Include.NON_DEFAULT) {
            // An empty list or text that is left out would arrive as null.
            builder.changeDefaultPropertyInclusion(
                    own -> JsonInclude.Value.construct(Include.NON_NULL, Include.ALWAYS));
        }
        mapper = builder.build();
    }

    public static Optional<PayloadCodec> find(ListableBeanFactory beans) {
        return Optional.ofNullable(beans.getBeanProvider(JsonMapper.class).getIfAvailable())
                .map(Jackson3Codec::new);
    }

    @Override
    public Optional<Introspection> introspection() {
        return Optional.of(introspection);
    }

    @Override
    public String fieldName(Class<?> owner, String member) {
        return introspection.nameOf(owner, member);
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
            String path = e.getPath().stream()
                    .map(step -> "/" + (step.getPropertyName() == null ? step.getIndex() : step.getPropertyName()))
                    .collect(Collectors.joining());
            throw new IOException((path.isEmpty() ? "" : "at " + path + ", ") + e.getOriginalMessage(), e);
        }
    }

    private JsonMapper mapper() {
        return mapper;
    }
}
