package dev.waybill.spring.config;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.jackson.JacksonCodec;
import dev.waybill.spi.PayloadCodec;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;

/** Finds the application's Jackson 2 mapper for JSON. */
final class Jackson2Mappers {

    private Jackson2Mappers() {}

    static Optional<PayloadCodec> find(ListableBeanFactory beans) {
        ObjectMapper primary = beans.getBeanProvider(ObjectMapper.class).getIfUnique();
        if (primary != null && writesJson(primary)) {
            return Optional.of(JacksonCodec.of(primary));
        }
        // The mappers for XML, YAML and CBOR have the same type.
        Map<String, ObjectMapper> mappers = new LinkedHashMap<>(beans.getBeansOfType(ObjectMapper.class));
        mappers.values().removeIf(mapper -> !writesJson(mapper));
        if (mappers.size() > 1) {
            throw new NoUniqueBeanDefinitionException(ObjectMapper.class, mappers.keySet());
        }
        return mappers.values().stream().findFirst().map(JacksonCodec::of);
    }

    private static boolean writesJson(ObjectMapper mapper) {
        return JsonFactory.FORMAT_NAME_JSON.equals(mapper.getFactory().getFormatName());
    }
}
