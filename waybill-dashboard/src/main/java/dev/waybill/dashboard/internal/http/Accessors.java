package dev.waybill.dashboard.internal.http;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Writes one of the core's interfaces as an object of its accessors, whatever class is behind it. */
final class Accessors extends JsonSerializer<Object> {
    private final List<Method> accessors;

    /** A default method is left out unless it is named. */
    Accessors(Class<?> type, String... defaults) {
        accessors = Arrays.stream(type.getMethods())
                .filter(method -> Modifier.isAbstract(method.getModifiers())
                        || List.of(defaults).contains(method.getName()))
                .filter(method -> method.getParameterCount() == 0)
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider) throws IOException {
        out.writeStartObject();
        for (Method accessor : accessors) {
            try {
                provider.defaultSerializeField(accessor.getName(), accessor.invoke(value), out);
            } catch (ReflectiveOperationException e) {
                throw new IOException(e);
            }
        }
        out.writeEndObject();
    }
}
