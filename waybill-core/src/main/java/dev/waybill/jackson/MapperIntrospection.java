package dev.waybill.jackson;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.deser.AbstractDeserializer;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBase;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.jsontype.NamedType;
import com.fasterxml.jackson.databind.ser.PropertyWriter;
import com.fasterxml.jackson.databind.ser.std.BeanSerializerBase;
import dev.waybill.internal.classes.Introspection;
import java.io.IOException;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a mapper knows of classes.
 *
 * @param omittedZeros whether the application's own settings leave out zeros
 */
record MapperIntrospection(ObjectMapper mapper, boolean omittedZeros) implements Introspection {

    @Override
    public Optional<List<Property>> written(Class<?> type) {
        Set<String> names = new HashSet<>();
        try {
            if (!(mapper.getSerializerProviderInstance().findValueSerializer(type)
                    instanceof BeanSerializerBase bean)) {
                return Optional.empty();
            }
            for (Iterator<PropertyWriter> all = bean.properties(); all.hasNext(); ) {
                names.add(all.next().getName());
            }
        } catch (JsonMappingException cannotBeWritten) {
            return Optional.empty();
        }
        return Optional.of(forWriting(type).findProperties().stream()
                .filter(property -> names.contains(property.getName()) && property.couldSerialize())
                .map(property -> property(property, property.getAccessor()))
                .toList());
    }

    @Override
    public Optional<Reading> read(Class<?> type) throws IOException {
        JsonDeserializer<?> deserializer = ((DefaultDeserializationContext) mapper.getDeserializationContext())
                .createDummyInstance(mapper.getDeserializationConfig())
                .findNonContextualValueDeserializer(mapper.constructType(type));
        if (deserializer instanceof AbstractDeserializer) {
            return Optional.of(new Reading(type, List.of(), false, false, false, false));
        }
        return deserializer instanceof CheckedObject checked ? Optional.of(checked.reading) : Optional.empty();
    }

    @Override
    public Set<String> ignored(Class<?> type) {
        DeserializationConfig config = mapper.getDeserializationConfig();
        BeanDescription description = config.introspect(mapper.constructType(type));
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
            return mapper.getSerializerProviderInstance().findTypeSerializer(mapper.constructType(type)) != null;
        } catch (JsonMappingException malformed) {
            return true;
        }
    }

    @Override
    public List<Class<?>> subtypes(Class<?> type) {
        return mapper
                .getSubtypeResolver()
                .collectAndResolveSubtypesByClass(
                        mapper.getSerializationConfig(), forWriting(type).getClassInfo())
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
        return mapper.getSerializationConfig().introspect(mapper.constructType(type));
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
