package dev.waybill.jackson;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.Module;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.waybill.SetupException;
import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.classes.Introspection;
import dev.waybill.internal.event.Json;
import dev.waybill.spi.InternalApi;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Writes payloads as JSON with Jackson 2, and reads them as they were published or not at all. A missing primitive, a
 * number that would lose digits and a field that seems to have been renamed are errors.
 */
public final class JacksonCodec implements PayloadCodec {

    private final ObjectMapper mapper;
    private final MapperIntrospection introspection;

    private JacksonCodec(ObjectMapper given) {
        // Unlike copy(), this constructor also takes a subclass.
        mapper = new ObjectMapper(given) {};
        Include inclusion =
                mapper.getSerializationConfig().getDefaultPropertyInclusion().getValueInclusion();
        introspection = new MapperIntrospection(mapper, inclusion == Include.NON_DEFAULT);
        boolean refusesNull = mapper.isEnabled(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES);
        mapper.registerModule(new SimpleModule("waybill")
                        .setDeserializerModifier(new StrictReading(introspection, refusesNull))
                        .setSerializerModifier(new ExactWriting()))
                .enable(
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                .disable(
                        DeserializationFeature.ACCEPT_FLOAT_AS_INT,
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                        DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_AS_NULL)
                .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false)
                .enable(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(SerializationFeature.INDENT_OUTPUT);
        if (inclusion == Include.NON_EMPTY || inclusion == Include.NON_DEFAULT) {
            // An empty list or text that is left out would arrive as null.
            mapper.setDefaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_NULL, Include.ALWAYS));
        }
    }

    /** The default codec. It writes times in ISO form, and uses Jackson's Kotlin module if the application has it. */
    public static JacksonCodec standard() {
        return new JacksonCodec(JsonMapper.builder(Json.newFactory())
                .addModules(new JavaTimeModule(), new Jdk8Module())
                .addModules(kotlinModule())
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                        SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
                .build());
    }

    /**
     * A codec on a copy of this mapper, with its modules, names and stricter settings. The mapper is overruled only where
     * a value would arrive changed.
     */
    public static JacksonCodec of(ObjectMapper mapper) {
        return new JacksonCodec(Arguments.required("mapper", mapper));
    }

    /** By its name, because a search for all modules fails if any of them lacks a library. */
    private static List<Module> kotlinModule() {
        try {
            Class<?> module = Class.forName("com.fasterxml.jackson.module.kotlin.KotlinModule");
            return List.of((Module) module.getConstructor().newInstance());
        } catch (ClassNotFoundException absent) {
            return List.of();
        } catch (ReflectiveOperationException e) {
            throw new SetupException("Jackson's Kotlin module is on the class path, and cannot be started.", e);
        }
    }

    @InternalApi
    @SuppressWarnings("exports")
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
        return mapper.writeValueAsBytes(payload);
    }

    @Override
    public <T> T decode(byte[] payload, Class<T> type) throws IOException {
        try {
            return mapper.readValue(payload, type);
        } catch (JsonMappingException e) {
            String path = e.getPath().stream()
                    .map(step -> "/" + (step.getFieldName() == null ? step.getIndex() : step.getFieldName()))
                    .collect(Collectors.joining());
            throw new IOException((path.isEmpty() ? "" : "at " + path + ", ") + e.getOriginalMessage(), e);
        }
    }
}
