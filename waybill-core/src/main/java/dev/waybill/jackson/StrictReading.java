package dev.waybill.jackson;

import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.annotation.JsonPOJOBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.BuilderBasedDeserializer;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.impl.NullsConstantProvider;
import com.fasterxml.jackson.databind.type.ArrayType;
import dev.waybill.internal.classes.Scalars;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;

/** Puts the checks around Jackson's own deserialisers. Those of the application are left as they are. */
final class StrictReading extends BeanDeserializerModifier {

    private final transient MapperIntrospection introspection;

    /** Whether the application refuses a null for a primitive even where the class has a default. */
    private final boolean refusesNull;

    StrictReading(MapperIntrospection introspection, boolean refusesNull) {
        this.introspection = introspection;
        this.refusesNull = refusesNull;
    }

    /** A null leaves a primitive's initial value in place, and the object's check then judges that. */
    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription description, BeanDeserializerBuilder builder) {
        List<SettableBeanProperty> properties = new ArrayList<>();
        builder.getProperties().forEachRemaining(properties::add);
        for (SettableBeanProperty property : properties) {
            if (!refusesNull && property.getType().isPrimitive() && !(property instanceof CreatorProperty)) {
                builder.addOrReplaceProperty(property.withNullProvider(NullsConstantProvider.skipper()), true);
            }
        }
        return builder;
    }

    @Override
    public JsonDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription description, JsonDeserializer<?> deserializer) {
        Class<?> type = description.getBeanClass();
        if (deserializer instanceof BeanDeserializerBase bean) {
            boolean delegates = bean.getValueInstantiator().canCreateUsingDelegate();
            Class<?> made = bean instanceof BuilderBasedDeserializer ? builtBy(description) : type;
            return delegates || Throwable.class.isAssignableFrom(type)
                    ? bean
                    : new CheckedObject(bean, introspection.reading(made, description, bean), introspection);
        }
        if (!isJacksons(deserializer)) {
            return deserializer;
        }
        if (type == Timestamp.class) {
            return new CheckedScalar.FineTimestamp(deserializer);
        }
        // Jackson describes an Integer as an int.
        Class<?> handled = deserializer.handledType();
        return handled != null && Scalars.needsCheck(handled)
                ? new CheckedScalar(deserializer, handled, refusesNull, null)
                : deserializer;
    }

    @Override
    public JsonDeserializer<?> modifyArrayDeserializer(
            DeserializationConfig config,
            ArrayType type,
            BeanDescription description,
            JsonDeserializer<?> deserializer) {
        boolean fractions = type.hasRawClass(double[].class) || type.hasRawClass(float[].class);
        return fractions && isJacksons(deserializer) ? new CheckedScalar.Fractions(deserializer) : deserializer;
    }

    static boolean isJacksons(Object handler) {
        return handler.getClass().getName().startsWith("com.fasterxml.");
    }

    private static Class<?> builtBy(BeanDescription builder) {
        JsonPOJOBuilder.Value config = builder.findPOJOBuilderConfig();
        String method = config == null ? JsonPOJOBuilder.DEFAULT_BUILD_METHOD : config.buildMethodName;
        return method.isEmpty()
                ? builder.getBeanClass()
                : builder.findMethod(method, null).getRawReturnType();
    }
}
