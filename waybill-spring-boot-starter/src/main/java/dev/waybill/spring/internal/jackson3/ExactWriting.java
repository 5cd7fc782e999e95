package dev.waybill.spring.internal.jackson3;

import dev.waybill.internal.classes.Scalars;
import java.sql.Timestamp;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.ser.ValueSerializerModifier;
import tools.jackson.databind.ser.std.StdScalarSerializer;

/** Keeps the digits of a {@link Timestamp} that Jackson would cut off. */
final class ExactWriting extends ValueSerializerModifier {

    @Override
    public ValueSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription.Supplier description, ValueSerializer<?> serializer) {
        return description.getBeanClass() == Timestamp.class && StrictReading.isJacksons(serializer)
                ? new FineTimestamp(serializer)
                : serializer;
    }

    private static final class FineTimestamp extends StdScalarSerializer<Timestamp> {

        private final ValueSerializer<Object> standard;

        @SuppressWarnings("unchecked") // It is the one for timestamps.
        FineTimestamp(ValueSerializer<?> standard) {
            super(Timestamp.class);
            this.standard = (ValueSerializer<Object>) standard;
        }

        /** A format that the field asks for holds. */
        @Override
        public ValueSerializer<?> createContextual(SerializationContext provider, @Nullable BeanProperty property) {
            ValueSerializer<?> formatted = standard.createContextual(provider, property);
            return formatted.equals(standard) ? this : formatted;
        }

        @Override
        public void serialize(Timestamp time, JsonGenerator json, SerializationContext provider) {
            String exact = Scalars.finerThanMillis(time).orElse(null);
            if (exact == null) {
                standard.serialize(time, json, provider);
            } else {
                json.writeString(exact);
            }
        }
    }
}
