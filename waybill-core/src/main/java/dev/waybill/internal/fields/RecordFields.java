package dev.waybill.internal.fields;

import dev.waybill.EventKey;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.internal.event.JacksonHints;
import dev.waybill.internal.event.Typing;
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
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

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

    /** A shape, with what its field says of its subtypes. */
    private record Use(Shape shape, Typing typing) {}

    private final PayloadCodec codec;
    private final List<Rule> rules = new ArrayList<>();
    private final Map<Use, Integer> states = new HashMap<>();
    private final Map<Integer, Field> mustNotMark = new HashMap<>();
    private int nextState;

    private RecordFields(PayloadCodec codec) {
        this.codec = codec;
    }

    /** Throws a {@link SetupException} if a mark cannot be honoured. */
    public static SensitiveFields of(Class<?> payloadClass, PayloadCodec codec) {
        RecordFields reader = new RecordFields(codec);
        reader.stateOf(new Shape(payloadClass, List.of()), Typing.UNSAID);
        Set<Integer> marking = FieldGraph.leadingToMarks(reader.rules);
        reader.mustNotMark.forEach((state, field) -> {
            if (marking.contains(state)) {
                throw new SetupException(
                        field.getDeclaringClass().getName() + "." + field.getName() + " is @Sensitive or"
                                + " holds what is, and @JsonUnwrapped scatters it. Unwrap it without a prefix, and mark its parts.");
            }
        });
        return SensitiveFields.of(reader.rules);
    }

    private int stateOf(Shape shape, Typing given) {
        Use use = new Use(shape, given);
        Integer known = states.get(use);
        if (known != null) {
            return known;
        }
        int state = nextState++;
        states.put(use, state);
        Class<?> raw = shape.raw();
        if (raw.isArray() || Iterable.class.isAssignableFrom(raw)) {
            Shape item = raw.isArray() && shape.arguments().isEmpty()
                    ? new Shape(raw.componentType(), List.of())
                    : shape.lastArgument();
            rules.add(new Rule(state, Kind.ITEMS_FROM, "0", stateOf(item, given)));
        } else if (Map.class.isAssignableFrom(raw)) {
            rules.add(new Rule(state, Kind.OTHER_MEMBERS, "", stateOf(shape.lastArgument(), given)));
        } else if (raw == Optional.class) {
            rules.add(new Rule(state, Kind.ALSO, "", stateOf(shape.lastArgument(), given)));
        } else {
            addClass(state, shape, given.over(raw));
        }
        return state;
    }

    private void addClass(int state, Shape shape, Typing typing) {
        Class<?> raw = shape.raw();
        int inner = inside(state, typing.wrapper());
        List<Class<?>> subtypes = new ArrayList<>();
        if (!isPlatform(raw)) {
            addMembers(inner, shape);
            subtypes.addAll(raw.isSealed() ? List.of(raw.getPermittedSubclasses()) : List.of());
        }
        subtypes.addAll(typing.subtypes());
        for (Class<?> subtype : subtypes) {
            // A list from further up names its siblings too.
            if (!subtype.equals(raw) && raw.isAssignableFrom(subtype)) {
                Typing below = inner == state ? Typing.UNSAID : Typing.BARE;
                rules.add(new Rule(inner, Kind.ALSO, "", stateOf(new Shape(subtype, List.of()), below)));
            }
        }
    }

    /** The state of the value within its wrapper. It holds without one too, since another codec writes none. */
    private int inside(int state, Typing.Wrapper wrapper) {
        if (wrapper != Typing.Wrapper.OBJECT && wrapper != Typing.Wrapper.ARRAY) {
            return state;
        }
        int inner = nextState++;
        rules.add(new Rule(state, Kind.ALSO, "", inner));
        rules.add(
                wrapper == Typing.Wrapper.OBJECT
                        ? new Rule(state, Kind.OTHER_MEMBERS, "", inner)
                        : new Rule(state, Kind.ITEM, "1", inner));
        return inner;
    }

    static boolean isPlatform(Class<?> type) {
        return type.isPrimitive()
                || Enum.class.isAssignableFrom(type)
                || type.getName().startsWith("java.");
    }

    private void addMembers(int state, Shape shape) {
        boolean oneValue = JacksonHints.isOneValue(shape.raw());
        for (Shape owner = shape;
                !isPlatform(owner.raw());
                owner = shape(owner.raw().getGenericSuperclass(), owner)) {
            for (Field field : fieldsOf(owner.raw())) {
                // A state of its own, since a mark on it must not spread to others of its class.
                int member = oneValue ? state : nextState++;
                rules.add(new Rule(
                        member, Kind.ALSO, "", stateOf(shape(field.getGenericType(), owner), Typing.on(field))));
                markOf(field).ifPresent(mark -> {
                    requireHonourable(field, mark);
                    rules.add(new Rule(member, mark.blindIndex() ? Kind.INDEX : Kind.SEAL, "", member));
                });
                if (!oneValue) {
                    leadTo(member, state, codec.fieldName(shape.raw(), field.getName()), field);
                }
            }
        }
    }

    private void leadTo(int member, int state, String name, Field field) {
        rules.add(new Rule(state, Kind.MEMBER, name, member));
        for (String alias : JacksonHints.aliases(field)) {
            boolean indexed = markOf(field).filter(Sensitive::blindIndex).isPresent();
            int aliased = indexed ? nextState++ : member;
            rules.add(new Rule(state, Kind.MEMBER, alias, aliased));
            if (indexed) {
                rules.add(new Rule(aliased, Kind.INDEX, name, aliased));
            }
        }
        JacksonHints.unwrapping(field).ifPresent(affixes -> {
            if (markOf(field).isPresent() || !String.join("", affixes).isEmpty()) {
                mustNotMark.put(member, field);
            } else {
                rules.add(new Rule(state, Kind.ALSO, "", member));
            }
        });
    }

    static List<Field> fieldsOf(Class<?> type) {
        return Stream.of(type.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()) && !field.isSynthetic())
                .toList();
    }

    static Optional<Sensitive> markOf(Field field) {
        Class<?> owner = field.getDeclaringClass();
        return Stream.of(owner.isRecord() ? owner.getRecordComponents() : new RecordComponent[0])
                .filter(component -> component.getName().equals(field.getName()))
                .findFirst()
                .map(component -> component.getAnnotation(Sensitive.class));
    }

    private static Shape shape(@Nullable Type type, Shape owner) {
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

    private static void requireHonourable(Field component, Sensitive mark) {
        String name = component.getDeclaringClass().getName() + "." + component.getName();
        if (component.isAnnotationPresent(EventKey.class)) {
            throw new SetupException(name + " is both @Sensitive and the @EventKey, and keys are stored in the clear."
                    + " Key the event by an id.");
        }
        Class<?> type = component.getType();
        boolean composite = type.isArray()
                || (type.isRecord() && !JacksonHints.isOneValue(type))
                || Iterable.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type);
        if (mark.blindIndex() && (composite || type == boolean.class || type == Boolean.class)) {
            throw new SetupException(name + " has a blind index, which takes only text or a number.");
        }
    }
}
