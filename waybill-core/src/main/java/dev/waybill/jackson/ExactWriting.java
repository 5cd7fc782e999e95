package dev.waybill.jackson;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import com.fasterxml.jackson.databind.ser.std.DateSerializer;
import com.fasterxml.jackson.databind.ser.std.StdScalarSerializer;
import dev.waybill.internal.classes.Scalars;
import java.io.IOException;
import java.sql.Timestamp;
import org.jspecify.annotations.Nullable;

/** Keeps the digits of a {@link Timestamp} that Jackson would cut off. */
final class ExactWriting extends BeanSerializerModifier {

    @Override
    public JsonSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription description, JsonSerializer<?> serializer) {
        return description.getBeanClass() == Timestamp.class && serializer instanceof DateSerializer standard
                ? new FineTimestamp(standard)
                : serializer;
    }

    private static final class FineTimestamp extends StdScalarSerializer<Timestamp> implements ContextualSerializer {

        private final DateSerializer standard;

        FineTimestamp(DateSerializer standard) {
            super(Timestamp.class);
            this.standard = standard;
        }

        /** A format that the field asks for holds. */
        @Override
        public JsonSerializer<?> createContextual(SerializerProvider provider, @Nullable BeanProperty property)
                throws JsonMappingException {
            JsonSerializer<?> formatted = standard.createContextual(provider, property);
            return formatted.equals(standard) ? this : formatted;
        }

        @Override
        public void serialize(Timestamp time, JsonGenerator json, SerializerProvider provider) throws IOException {
            String exact = Scalars.finerThanMillis(time).orElse(null);
            if (exact == null) {
                standard.serialize(time, json, provider);
            } else {
                json.writeString(exact);
            }
        }
    }
}
