package dev.waybill.internal.fields;

import dev.waybill.EventKey;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.spi.PayloadCodec;
import dev.waybill.spi.SensitiveFields;
import dev.waybill.spi.SensitiveFields.Kind;
import dev.waybill.spi.SensitiveFields.Rule;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads {@link Sensitive} from a payload class and from all that it declares it holds. */
public final class RecordFields {

    /** A generic class can hold itself with ever larger arguments. */
    private static final int MAX_ARGUMENT_DEPTH = 8;

    /** A class with its type arguments. */
    private record Shape(Class<?> raw, List<Shape> arguments) {

        static final Shape UNKNOWN = new Shape(Object.class, List.of());

        int depth() {
            return 1 + arguments.stream().mapToInt(Shape::depth).max().orElse(0);
        }

        Shape lastArgument() {
            return arguments.isEmpty() ? UNKNOWN : arguments.get(arguments.size() - 1);
        }
    }

    private final PayloadCodec codec;
    private final List<Rule> rules = new ArrayList<>();
    private final Map<Shape, Integer> states = new HashMap<>();
    private int nextState;

    private RecordFields(PayloadCodec codec) {
        this.codec = codec;
    }

    /** Throws a {@link SetupException} if a mark cannot be honoured. */
    public static SensitiveFields of(Class<?> payloadClass, PayloadCodec codec) {
        RecordFields reader = new RecordFields(codec);
        reader.stateOf(new Shape(payloadClass, List.of()));
        return SensitiveFields.of(reader.rules);
    }

    private int stateOf(Shape shape) {
        Integer known = states.get(shape);
        if (known != null) {
            return known;
        }
        int state = nextState++;
        states.put(shape, state);
        Class<?> raw = shape.raw();
        if (raw.isArray() || Iterable.class.isAssignableFrom(raw)) {
            Shape item = raw.isArray() && shape.arguments().isEmpty()
                    ? new Shape(raw.componentType(), List.of())
                    : shape.lastArgument();
            rules.add(new Rule(state, Kind.ITEMS_FROM, "0", stateOf(item)));
        } else if (Map.class.isAssignableFrom(raw)) {
            rules.add(new Rule(state, Kind.OTHER_MEMBERS, "", stateOf(shape.lastArgument())));
        } else if (raw == Optional.class) {
            rules.add(new Rule(state, Kind.ALSO, "", stateOf(shape.lastArgument())));
        } else if (!isPlatform(raw)) {
            addMembers(state, shape);
            for (Class<?> permitted : raw.isSealed() ? raw.getPermittedSubclasses() : new Class<?>[0]) {
                rules.add(new Rule(state, Kind.ALSO, "", stateOf(new Shape(permitted, List.of()))));
            }
        }
        return state;
    }

    static boolean isPlatform(Class<?> type) {
        return type.isPrimitive()
                || Enum.class.isAssignableFrom(type)
                || type.getName().startsWith("java.");
    }

    private void addMembers(int state, Shape owner) {
        if (owner.raw().isRecord()) {
            for (RecordComponent component : owner.raw().getRecordComponents()) {
                int member = addMember(state, owner, component.getName(), component.getGenericType());
                Sensitive mark = component.getAnnotation(Sensitive.class);
                if (mark != null) {
                    requireHonourable(component, mark);
                    rules.add(new Rule(member, mark.blindIndex() ? Kind.INDEX : Kind.SEAL, "", member));
                }
            }
            return;
        }
        for (Class<?> type = owner.raw(); type != null && !isPlatform(type); type = type.getSuperclass()) {
            for (Field field : type.getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers()) && !field.isSynthetic()) {
                    addMember(state, owner, field.getName(), field.getGenericType());
                }
            }
        }
    }

    /** Returns the member's own state, since a mark on it must not spread to others of its class. */
    private int addMember(int state, Shape owner, String name, Type type) {
        int member = nextState++;
        rules.add(new Rule(member, Kind.ALSO, "", stateOf(shape(type, owner))));
        rules.add(new Rule(state, Kind.MEMBER, codec.fieldName(owner.raw(), name), member));
        return member;
    }

    private static Shape shape(Type type, Shape owner) {
        Shape shape = Shape.UNKNOWN;
        if (type instanceof Class<?> plain) {
            shape = new Shape(plain, List.of());
        } else if (type instanceof ParameterizedType generic) {
            shape = new Shape(
                    (Class<?>) generic.getRawType(),
                    Stream.of(generic.getActualTypeArguments())
                            .map(argument -> shape(argument, owner))
                            .toList());
        } else if (type instanceof GenericArrayType array) {
            shape = new Shape(Object[].class, List.of(shape(array.getGenericComponentType(), owner)));
        } else if (type instanceof WildcardType wildcard) {
            shape = shape(wildcard.getUpperBounds()[0], owner);
        } else if (type instanceof TypeVariable<?> variable) {
            int index = List.of(owner.raw().getTypeParameters()).indexOf(variable);
            shape = index < 0 || index >= owner.arguments().size()
                    ? Shape.UNKNOWN
                    : owner.arguments().get(index);
        }
        return shape.depth() > MAX_ARGUMENT_DEPTH ? Shape.UNKNOWN : shape;
    }

    private static void requireHonourable(RecordComponent component, Sensitive mark) {
        String name = component.getDeclaringRecord().getName() + "." + component.getName();
        if (component.getAccessor().isAnnotationPresent(EventKey.class)) {
            throw new SetupException(name + " is both @Sensitive and the @EventKey, and keys are stored in the clear."
                    + " Key the event by an id.");
        }
        Class<?> type = component.getType();
        boolean composite = type.isArray()
                || type.isRecord()
                || Iterable.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type);
        if (mark.blindIndex() && (composite || type == boolean.class || type == Boolean.class)) {
            throw new SetupException(name + " has a blind index, which takes only text or a number.");
        }
    }
}
