package dev.waybill.spring.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.waybill.internal.classes.Introspection;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.deser.AbstractDeserializer;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.BeanPropertyDefinition;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.ser.PropertyWriter;
import tools.jackson.databind.ser.bean.BeanSerializerBase;

/** What a mapper knows of classes. The mapper's own checks ask it, so it is told of the mapper once that is built. */
final class MapperIntrospection implements Introspection {

    private final Supplier<ObjectMapper> mapper;

    /** Whether the application's own settings leave out zeros. */
    private final boolean omittedZeros;

    MapperIntrospection(Supplier<ObjectMapper> mapper, boolean omittedZeros) {
        this.mapper = mapper;
        this.omittedZeros = omittedZeros;
    }

    @Override
    public Optional<List<Property>> written(Class<?> type) {
        Set<String> names = new HashSet<>();
        try {
            if (!(mapper.get()._serializationContext().findValueSerializer(type) instanceof BeanSerializerBase bean)) {
                return Optional.empty();
            }
            for (Iterator<PropertyWriter> all = bean.properties(); all.hasNext(); ) {
                names.add(all.next().getName());
            }
        } catch (DatabindException cannotBeWritten) {
            return Optional.empty();
        }
        return Optional.of(forWriting(type).findProperties().stream()
                .filter(property -> names.contains(property.getName()) && property.couldSerialize())
                .map(property -> property(property, property.getAccessor()))
                .toList());
    }

    @Override
    public Optional<Reading> read(Class<?> type) throws IOException {
        ValueDeserializer<?> deserializer;
        try {
            deserializer = mapper.get()._deserializationContext().findNonContextualValueDeserializer(typeOf(type));
        } catch (DatabindException e) {
            throw new IOException(e.getOriginalMessage(), e);
        }
        if (deserializer instanceof AbstractDeserializer) {
            return Optional.of(new Reading(type, List.of(), false, false, false, false));
        }
        return deserializer instanceof CheckedObject checked ? Optional.of(checked.reading) : Optional.empty();
    }

    @Override
    public Set<String> ignored(Class<?> type) {
        DeserializationConfig config = mapper.get().deserializationConfig();
        BeanDescription description = mapper.get()._deserializationContext().introspectBeanDescription(typeOf(type));
        // The names are gathered along with the properties.
        description.findProperties();
        Set<String> names = new HashSet<>(description.getIgnoredPropertyNames());
        JsonIgnoreProperties.Value listed = config.getDefaultPropertyIgnorals(type, description.getClassInfo());
        names.addAll(listed == null ? Set.of() : listed.getIgnored());
        return names;
    }

    @Override
    public boolean hasTypeId(Class<?> type) {
        try {
            return mapper.get()._serializationContext().findTypeSerializer(typeOf(type)) != null;
        } catch (DatabindException malformed) {
            return true;
        }
    }

    @Override
    public List<Class<?>> subtypes(Class<?> type) {
        SerializationConfig config = mapper.get().serializationConfig();
        return config
                .getSubtypeResolver()
                .collectAndResolveSubtypesByClass(config, forWriting(type).getClassInfo())
                .stream()
                .<Class<?>>map(NamedType::getType)
                .toList();
    }

    String nameOf(Class<?> owner, String member) {
        return forWriting(owner).findProperties().stream()
                .filter(property -> property.getInternalName().equals(member))
                .map(BeanPropertyDefinition::getName)
                .findFirst()
                .orElse(member);
    }

    /** The description is of the class, or of its builder. */
    Reading reading(Class<?> type, BeanDescription description, BeanDeserializerBase deserializer) {
        JsonInclude.Value inclusion = forWriting(type).findPropertyInclusion(JsonInclude.Value.empty());
        return new Reading(
                type,
                description.findProperties().stream()
                        .filter(property -> property.couldDeserialize() && deserializer.hasProperty(property.getName()))
                        .map(property -> property(property, property.getMutator()))
                        .toList(),
                deserializer.getValueInstantiator().canInstantiate() || description.isNonStaticInnerClass(),
                description.findAnySetterAccessor() != null,
                deserializer.isCaseInsensitive(),
                omittedZeros || inclusion.getValueInclusion() == JsonInclude.Include.NON_DEFAULT);
    }

    private BeanDescription forWriting(Class<?> type) {
        return mapper.get()._serializationContext().introspectBeanDescription(typeOf(type));
    }

    private JavaType typeOf(Class<?> type) {
        return mapper.get().constructType(type);
    }

    private static Property property(BeanPropertyDefinition definition, AnnotatedMember member) {
        AnnotatedElement element = member instanceof AnnotatedParameter parameter
                ? ((Executable) parameter.getMember()).getParameters()[parameter.getIndex()]
                : (AnnotatedElement) member.getMember();
        return new Property(
                definition.getName(),
                definition.getInternalName(),
                element,
                member.hasAnnotation(JsonDeserialize.class),
                member::getAnnotation);
    }
}
