package dev.waybill.jackson;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.util.AccessPattern;
import dev.waybill.internal.classes.Scalars;
import java.io.IOException;
import java.lang.reflect.Array;
import java.sql.Timestamp;
import org.jspecify.annotations.Nullable;

/** Reads a number with all its digits or not at all, and gives a primitive the default that it declares. */
final class CheckedScalar extends DelegatingDeserializer {

    private final Class<?> type;
    private final boolean refusesNull;
    private final transient @Nullable Object declared;

    CheckedScalar(JsonDeserializer<?> standard, Class<?> type, boolean refusesNull, @Nullable Object declared) {
        super(standard);
        this.type = type;
        this.refusesNull = refusesNull;
        this.declared = declared;
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
        return new CheckedScalar(standard, type, refusesNull, declared);
    }

    @Override
    public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
        String text = property == null ? null : property.getMetadata().getDefaultValue();
        return text == null || !type.isPrimitive()
                ? this
                : new CheckedScalar(_delegatee, type, refusesNull, Scalars.parse(type, text));
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
        String text = Scalars.mayLoseDigits(type) && parser.currentToken().isScalarValue() ? parser.getText() : null;
        Object value = super.deserialize(parser, context);
        if (text != null && !Scalars.keepsDigits(text, value)) {
            throw JsonMappingException.from(parser, Scalars.LOSES_DIGITS);
        }
        return value;
    }

    /** The object's check refuses this zero, unless the class has put something in its place. */
    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) throws JsonMappingException {
        if (!type.isPrimitive()) {
            return super.getAbsentValue(context);
        }
        // An object that is written as an array has no names to check.
        if (declared == null && context.getParser().hasToken(JsonToken.END_ARRAY)) {
            return getNullValue(context);
        }
        return declared == null ? getEmptyValue(context) : declared;
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) throws JsonMappingException {
        if (!type.isPrimitive()) {
            return super.getNullValue(context);
        }
        if (declared == null || refusesNull) {
            throw JsonMappingException.from(context, Scalars.NULL_PRIMITIVE);
        }
        return declared;
    }

    @Override
    public AccessPattern getNullAccessPattern() {
        return AccessPattern.DYNAMIC;
    }

    /** Reads an array of doubles or floats number by number, so that each is checked. */
    static final class Fractions extends DelegatingDeserializer {

        Fractions(JsonDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
            return new Fractions(standard);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            if (!parser.isExpectedStartArrayToken()) {
                return super.deserialize(parser, context);
            }
            Class<?> type = handledType().componentType();
            Class<? extends Object[]> boxes = type == double.class ? Double[].class : Float[].class;
            Object[] boxed = context.readValue(parser, boxes);
            Object array = Array.newInstance(type, boxed.length);
            for (int i = 0; i < boxed.length; i++) {
                if (boxed[i] == null) {
                    throw JsonMappingException.from(parser, Scalars.NULL_PRIMITIVE);
                }
                Array.set(array, i, boxed[i]);
            }
            return array;
        }
    }

    /** Keeps the digits after the milliseconds. */
    static final class FineTimestamp extends DelegatingDeserializer {

        FineTimestamp(JsonDeserializer<?> standard) {
            super(standard);
        }

        @Override
        protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> standard) {
            return new FineTimestamp(standard);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
            Timestamp exact = parser.hasToken(JsonToken.VALUE_STRING)
                    ? Scalars.timestamp(parser.getText()).orElse(null)
                    : null;
            return exact == null ? super.deserialize(parser, context) : exact;
        }
    }
}
