package dev.waybill.spring.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;

/**
 * The application's mapper, with its modules and names. It is overruled only where a stored event would be read with
 * other digits or another offset, or not at all once its class has gained or lost a field.
 */
final class Jackson2Codec implements PayloadCodec {

    private final ObjectMapper mapper;
    private final ObjectReader reader;
    private final ObjectWriter writer;

    private Jackson2Codec(ObjectMapper mapper) {
        this.mapper = mapper;
        reader = mapper.reader()
                .with(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .without(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .withoutFeatures(
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                        DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);
        writer = mapper.writer().without(SerializationFeature.INDENT_OUTPUT);
    }

    static Optional<PayloadCodec> find(ListableBeanFactory beans) {
        ObjectMapper primary = beans.getBeanProvider(ObjectMapper.class).getIfUnique();
        if (primary != null && writesJson(primary)) {
            return Optional.of(new Jackson2Codec(primary));
        }
        // The mappers for XML, YAML and CBOR have the same type.
        Map<String, ObjectMapper> mappers = new LinkedHashMap<>(beans.getBeansOfType(ObjectMapper.class));
        mappers.values().removeIf(mapper -> !writesJson(mapper));
        if (mappers.size() > 1) {
            throw new NoUniqueBeanDefinitionException(ObjectMapper.class, mappers.keySet());
        }
        return mappers.values().stream().findFirst().map(Jackson2Codec::new);
    }

    @Override
    public String fieldName(Class<?> owner, String member) {
        for (var property :
                writer.getConfig().introspect(mapper.constructType(owner)).findProperties()) {
            if (property.getInternalName().equals(member)) {
                return property.getName();
            }
        }
        return member;
    }

    @Override
    public byte[] encode(Object payload) throws IOException {
        return writer.writeValueAsBytes(payload);
    }

    @Override
    public <T> T decode(byte[] payload, Class<T> type) throws IOException {
        return reader.readValue(payload, type);
    }

    private static boolean writesJson(ObjectMapper mapper) {
        return JsonFactory.FORMAT_NAME_JSON.equals(mapper.getFactory().getFormatName());
    }
}
