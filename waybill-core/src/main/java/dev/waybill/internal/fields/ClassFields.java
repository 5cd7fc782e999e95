package dev.waybill.internal.fields;

import dev.waybill.EventKey;
import dev.waybill.Sensitive;
import dev.waybill.SetupException;
import dev.waybill.Subject;
import dev.waybill.internal.classes.Introspection;
import dev.waybill.internal.classes.Introspection.Property;
import dev.waybill.internal.classes.JacksonHints;
import dev.waybill.internal.classes.Member;
import dev.waybill.internal.classes.Members;
import dev.waybill.internal.classes.Properties;
import dev.waybill.internal.classes.Typing;
import dev.waybill.internal.fields.ClassOutline.Written;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import dev.waybill.spi.PayloadCodec;
import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads {@link Sensitive} from a payload class and from all that it declares it holds. */
public final class ClassFields {

    private static final Set<Class<?>> ANYTHING =
            Set.of(Object.class, Serializable.class, Comparable.class, Record.class);

    /** A shape, with what its field says of its subtypes. */
    private record Use(Shape shape, Typing typing) {}

    private final PayloadCodec codec;
    private final Optional<Introspection> introspection;
    private final List<Rule> rules = new ArrayList<>();
    private final List<Written> written = new ArrayList<>();
    private final List<Rule> open = new ArrayList<>();
    private final Map<Use, Integer> states = new HashMap<>();
    private final Map<Integer, Member> mustNotMark = new HashMap<>();
    private int nextState;

    private ClassFields(PayloadCodec codec) {
        this.codec = codec;
        this.introspection = codec.introspection();
    }

    /** Throws a {@link SetupException} if a mark cannot be honoured. */
    public static ClassOutline of(Class<?> payloadClass, PayloadCodec codec) {
        ClassFields reader = new ClassFields(codec);
        Shape root = Shape.of(payloadClass);
        reader.stateOf(root, Typing.UNSAID);
        Set<Integer> marking = FieldGraph.leadingTo(FieldGraph::saysAnything, reader.rules);
        reader.mustNotMark.forEach((state, member) -> {
            if (marking.contains(state)) {
                throw new SetupException(member + " is @Sensitive or holds what is, and @JsonUnwrapped scatters it, or"
                        + " @JsonAnyGetter does. Unwrap it without a prefix, and mark its parts.");
            }
        });
        // A listener that takes a map or an Object wants the JSON, and no class of the sender's.
        if (!root.isContainer() && !isLeaf(payloadClass) && reader.isOpen(root, Typing.UNSAID)) {
            int member = reader.nextState++;
            reader.open.addAll(
                    List.of(new Rule(0, Kind.OTHER_MEMBERS, "", member), new Rule(member, Kind.SEAL, "", member)));
        }
        return new ClassOutline(reader.rules, reader.written, reader.open);
    }

    static boolean isLeaf(Class<?> type) {
        return Members.isPlatform(type) || Enum.class.isAssignableFrom(type) || Members.isJsonTree(type);
    }

    private int stateOf(Shape shape, Typing given) {
        Use use = new Use(shape, given);
        Integer known = states.get(use);
        if (known != null) {
            return known;
        }
        int state = nextState++;
        states.put(use, state);
        if (shape.isSequence()) {
            rules.add(new Rule(state, Kind.ITEMS_FROM, "0", stateOf(shape.content(), given)));
            // A bean that can be iterated is still written as a bean.
            if (!shape.raw().isArray() && !Collection.class.isAssignableFrom(shape.raw())) {
                addClass(state, shape, given.over(shape.raw()));
            }
        } else if (shape.isContainer()) {
            rules.add(new Rule(
                    state, shape.isMap() ? Kind.OTHER_MEMBERS : Kind.ALSO, "", stateOf(shape.content(), given)));
        } else {
            addClass(state, shape, given.over(shape.raw()));
        }
        return state;
    }

    private void addClass(int state, Shape shape, Typing typing) {
        Class<?> raw = shape.raw();
        int inner = inside(state, typing.wrapper());
        Set<Class<?>> subtypes = new LinkedHashSet<>();
        if (!isLeaf(raw)) {
            addMembers(inner, shape, typing);
            subtypes.addAll(Members.permittedBy(raw));
        }
        subtypes.addAll(typing.subtypes());
        if (typing.property() != null) {
            introspection.ifPresent(known -> subtypes.addAll(known.subtypes(raw)));
        }
        for (Class<?> subtype : subtypes) {
            // A list from further up names its siblings too.
            if (!subtype.equals(raw) && raw.isAssignableFrom(subtype)) {
                Typing below = inner == state ? Typing.UNSAID : Typing.BARE;
                rules.add(new Rule(inner, Kind.ALSO, "", stateOf(Shape.of(subtype), below)));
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

    private void addMembers(int state, Shape shape, Typing typing) {
        Class<?> raw = shape.raw();
        boolean oneValue = JacksonHints.isOneValue(raw);
        Optional<List<Property>> properties = introspection.flatMap(known -> known.written(raw));
        requireRolesApart(Members.of(raw).all());
        for (Member member : Members.of(raw).all()) {
            List<String> names = properties.orElse(List.of()).stream()
                    .filter(property ->
                            Properties.memberWrittenAs(property, raw).equals(Optional.of(member)))
                    .map(Property::name)
                    .toList();
            boolean unwritten = properties.isPresent() ? names.isEmpty() : oneValue || JacksonHints.isIgnored(member);
            if (member.isDerived()
                    && unwritten
                    && !member.has(Sensitive.class)
                    && !member.has(Subject.class)
                    && JacksonHints.unwrapping(member).isEmpty()) {
                continue;
            }
            // A state of its own, since a mark on it must not spread to others of its class.
            int own = oneValue ? state : nextState++;
            addValue(own, shape.resolve(member.genericType(), member.owner()), member, !oneValue && !unwritten);
            if (oneValue) {
                continue;
            }
            List<String> aliases = introspection
                    .map(known -> Properties.namesReadInto(member, raw, known))
                    .orElse(List.of());
            for (String name : names.isEmpty() ? List.of(codec.fieldName(raw, member.name())) : names) {
                leadTo(own, state, name, aliases, member);
                if (!unwritten) {
                    // The key and the subtype's name stay readable, and a subtype may have a field for an abstract
                    // getter.
                    boolean derived = member.isDerived()
                            && !member.has(EventKey.class)
                            && !name.equals(typing.property())
                            && !Modifier.isAbstract(raw.getModifiers());
                    written.add(new Written(state, own, name, member.toString(), derived));
                }
            }
        }
    }

    private void addValue(int state, Shape shape, Member member, boolean travels) {
        Typing typing = Typing.on(member::annotation);
        rules.add(new Rule(state, Kind.ALSO, "", stateOf(shape, typing)));
        addRoles(state, member);
        Sensitive mark = member.annotation(Sensitive.class).orElse(null);
        if (mark != null) {
            requireHonourable(member, mark);
            rules.add(new Rule(state, mark.blindIndex() ? Kind.INDEX : Kind.SEAL, "", state));
        } else if (travels && JacksonHints.unwrapping(member).isEmpty() && isOpen(shape, typing)) {
            open.add(new Rule(state, Kind.SEAL, "", state));
        }
    }

    private void addRoles(int state, Member member) {
        member.annotation(Sensitive.class)
                .filter(mark -> !mark.of().isEmpty())
                .ifPresent(mark -> rules.add(new Rule(state, Kind.OF, mark.of(), state)));
        member.annotation(Subject.class).ifPresent(subject -> {
            if (!isScalar(member.type()) || JacksonHints.isIgnored(member)) {
                throw new SetupException(member + " is the @Subject, and so must be written as text or a number.");
            }
            rules.add(new Rule(state, Kind.SUBJECT, subject.value(), state));
            // A subject's id is about that subject.
            if (!subject.value().isEmpty()
                    && member.annotation(Sensitive.class)
                            .filter(mark -> mark.of().isEmpty())
                            .isPresent()) {
                rules.add(new Rule(state, Kind.OF, subject.value(), state));
            }
        });
    }

    private static void requireRolesApart(List<Member> members) {
        Map<String, Member> byRole = new HashMap<>();
        for (Member member : members) {
            Member other = member.annotation(Subject.class)
                    .map(subject -> byRole.put(subject.value(), member))
                    .orElse(null);
            if (other != null) {
                throw new SetupException(other + " and " + member + " are both the @Subject. Give each a role, as in"
                        + " @Subject(\"payer\"), and name it on their values with @Sensitive(of = \"payer\").");
            }
        }
    }

    private void leadTo(int own, int state, String name, List<String> alsoRead, Member member) {
        rules.add(new Rule(state, Kind.MEMBER, name, own));
        Set<String> aliases = new LinkedHashSet<>(JacksonHints.aliases(member));
        aliases.addAll(alsoRead);
        aliases.remove(name);
        for (String alias : aliases) {
            boolean indexed = member.annotation(Sensitive.class)
                    .filter(Sensitive::blindIndex)
                    .isPresent();
            int aliased = indexed ? nextState++ : own;
            rules.add(new Rule(state, Kind.MEMBER, alias, aliased));
            if (indexed) {
                rules.add(new Rule(aliased, Kind.INDEX, name, aliased));
                addRoles(aliased, member);
            }
        }
        JacksonHints.unwrapping(member).ifPresent(affixes -> {
            if (member.has(Sensitive.class) || !String.join("", affixes).isEmpty()) {
                mustNotMark.put(own, member);
            } else {
                rules.add(new Rule(state, Kind.ALSO, "", own));
            }
        });
    }

    /** Whether a value of this shape can be of a class that {@link #addClass} does not come to. */
    private boolean isOpen(Shape shape, Typing given) {
        Class<?> raw = shape.raw();
        if (shape.isContainer()) {
            return isOpen(shape.content(), given);
        }
        if (isLeaf(raw)) {
            return ANYTHING.contains(raw);
        }
        Typing typing = given.over(raw);
        if (typing.property() == null
                && introspection.filter(known -> known.hasTypeId(raw)).isPresent()) {
            return true;
        }
        List<Class<?>> permitted = Members.permittedBy(raw);
        if (!permitted.isEmpty() || Modifier.isFinal(raw.getModifiers())) {
            return permitted.stream().anyMatch(subtype -> isOpen(Shape.of(subtype), given));
        }
        return typing.property() == null
                ? Modifier.isAbstract(raw.getModifiers())
                : !typing.listed() || introspection.isEmpty();
    }

    private static void requireHonourable(Member member, Sensitive mark) {
        if (member.has(EventKey.class)) {
            throw new SetupException(member + " is both @Sensitive and the @EventKey, and keys are stored in the clear."
                    + " Key the event by an id.");
        }
        if (mark.blindIndex() && !isScalar(member.type())) {
            throw new SetupException(member + " has a blind index, which takes only text or a number.");
        }
    }

    /** False only if it surely is neither text nor a number. */
    private static boolean isScalar(Class<?> type) {
        boolean composite = type.isArray()
                || (type.isRecord() && !JacksonHints.isOneValue(type))
                || Iterable.class.isAssignableFrom(type)
                || Map.class.isAssignableFrom(type);
        return !composite && type != boolean.class && type != Boolean.class;
    }
}
