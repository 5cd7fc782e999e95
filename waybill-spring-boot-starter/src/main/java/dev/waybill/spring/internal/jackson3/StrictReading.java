package dev.waybill.spring.internal.jackson3;

import dev.waybill.internal.classes.Scalars;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonPOJOBuilder;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.CreatorProperty;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.bean.BuilderBasedDeserializer;
import tools.jackson.databind.deser.impl.NullsConstantProvider;
import tools.jackson.databind.type.ArrayType;

/** Puts the checks around Jackson's own deserialisers. Those of the application are left as they are. */
final class StrictReading extends ValueDeserializerModifier {

    private final MapperIntrospection introspection;

    /** Whether the application refuses a null for a primitive even where the class has a default. */
    private final boolean refusesNull;

    StrictReading(MapperIntrospection introspection, boolean refusesNull) {
        this.introspection = introspection;
        this.refusesNull = refusesNull;
    }

    /** A null leaves a primitive's initial value in place, and the object's check then judges that. */
    @Override
    public BeanDeserializerBuilder updateBuilder(
            DeserializationConfig config, BeanDescription.Supplier description, BeanDeserializerBuilder builder) {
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
    public ValueDeserializer<?> modifyDeserializer(
            DeserializationConfig config, BeanDescription.Supplier description, ValueDeserializer<?> deserializer) {
        Class<?> type = description.getBeanClass();
        if (deserializer instanceof BeanDeserializerBase bean) {
            boolean delegates = bean.getValueInstantiator().canCreateUsingDelegate();
            Class<?> made = bean instanceof BuilderBasedDeserializer ? builtBy(config, description.get()) : type;
            return delegates || Throwable.class.isAssignableFrom(type)
                    ? bean
                    : new CheckedObject(bean, introspection.reading(made, description.get(), bean), introspection);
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
    public ValueDeserializer<?> modifyArrayDeserializer(
            DeserializationConfig config,
            ArrayType type,
            BeanDescription.Supplier description,
            ValueDeserializer<?> deserializer) {
        boolean fractions = type.hasRawClass(double[].class) || type.hasRawClass(float[].class);
        return fractions && isJacksons(deserializer) ? new CheckedScalar.Fractions(deserializer) : deserializer;
    }

    static boolean isJacksons(Object handler) {
        return handler.getClass().getName().startsWith("tools.jackson.");
    }

    private static Class<?> builtBy(DeserializationConfig mapper, BeanDescription builder) {
        JsonPOJOBuilder.Value config =
                mapper.getAnnotationIntrospector().findPOJOBuilderConfig(mapper, builder.getClassInfo());
        String method = config == null ? JsonPOJOBuilder.DEFAULT_BUILD_METHOD : config.buildMethodName;
        return method.isEmpty()
                ? builder.getBeanClass()
                : builder.findMethod(method, null).getRawReturnType();
    }
}
