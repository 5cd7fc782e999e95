package dev.waybill.internal.fields;

import dev.waybill.internal.check.Text;
import dev.waybill.internal.fields.ClassOutline.Written;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Holds a class that is published against its type's schema. A schema marks by name, so its mark misses a value that the
 * class writes under another name, or copies through a getter.
 */
public final class SchemaFit {

    private static final Set<Kind> SAME_OBJECT = Set.of(Kind.ALSO, Kind.ITEM, Kind.ITEMS_FROM);
    private static final Set<Kind> TO_MEMBERS = Set.of(Kind.MEMBER, Kind.MATCHING, Kind.OTHER_MEMBERS);

    private final List<Rule> schema;
    private final ClassOutline payload;
    private final Set<Integer> marking;
    private final Set<List<Set<Integer>>> visited = new HashSet<>();

    private SchemaFit(List<Rule> schema, ClassOutline payload) {
        this.schema = schema;
        this.payload = payload;
        this.marking = FieldGraph.leadingTo(FieldGraph::marks, schema);
    }

    public static Optional<String> problem(List<Rule> schema, ClassOutline payload) {
        return new SchemaFit(schema, payload).at(List.of(0), List.of(0));
    }

    private Optional<String> at(List<Integer> inSchema, List<Integer> inClass) {
        Set<Integer> schemaStates = closure(schema, inSchema);
        Set<Integer> classStates = closure(payload.rules(), inClass);
        List<Rule> demands = from(schema, schemaStates);
        List<Rule> own = from(payload.rules(), classStates);
        if (schemaStates.stream().noneMatch(marking::contains)
                || Stream.concat(demands.stream(), own.stream()).anyMatch(FieldGraph::marks)
                || !visited.add(List.of(schemaStates, classStates))) {
            return Optional.empty();
        }
        List<Written> members = payload.written().stream()
                .filter(member -> classStates.contains(member.holder()))
                .toList();
        Optional<String> unwritten = demands.stream()
                .filter(rule -> rule.kind() == Kind.MEMBER && marking.contains(rule.to()))
                .map(Rule::argument)
                .filter(name -> members.stream().noneMatch(member -> FieldGraph.isSpelling(name, member.name())))
                .findFirst();
        for (Written member : members) {
            List<Integer> declared = targets(demands, rule -> declares(rule, member.name()));
            Optional<String> problem = declared.isEmpty()
                    ? undeclared(member, unwritten, targets(demands, rule -> rule.kind() == Kind.OTHER_MEMBERS))
                    : at(declared, List.of(member.value()));
            if (problem.isPresent()) {
                return problem;
            }
        }
        List<Integer> values = targets(own, rule -> rule.kind() == Kind.OTHER_MEMBERS);
        return values.isEmpty()
                ? Optional.empty()
                : at(targets(demands, rule -> TO_MEMBERS.contains(rule.kind())), values);
    }

    private Optional<String> undeclared(Written member, Optional<String> unwritten, List<Integer> others) {
        boolean sealed = Stream.concat(
                        from(schema, closure(schema, others)).stream(),
                        from(payload.rules(), Set.of(member.value())).stream())
                .anyMatch(FieldGraph::marks);
        if (sealed || (!member.derived() && unwritten.isEmpty())) {
            return at(others, List.of(member.value()));
        }
        return Optional.of(member.label() + " is written as " + Text.quote(member.name())
                + ", which the schema does not declare. "
                + (member.derived()
                        ? "A getter computes it, perhaps from what the schema marks as sensitive."
                        : "The schema marks " + Text.quote(unwritten.orElseThrow())
                                + ", which the class does not write, so the two may be one value.")
                + " Declare it in the schema, with the marker if it is personal data.");
    }

    private static boolean declares(Rule rule, String name) {
        return (rule.kind() == Kind.MEMBER && FieldGraph.isSpelling(rule.argument(), name))
                || (rule.kind() == Kind.MATCHING
                        && Pattern.compile(rule.argument()).matcher(name).find());
    }

    /** Arrays do not count, as they do not when a payload is sealed. */
    private static Set<Integer> closure(List<Rule> rules, List<Integer> start) {
        Set<Integer> states = new HashSet<>(start);
        while (states.addAll(targets(from(rules, states), rule -> SAME_OBJECT.contains(rule.kind())))) {
            // Until nothing is added.
        }
        return states;
    }

    private static List<Rule> from(List<Rule> rules, Collection<Integer> states) {
        return rules.stream().filter(rule -> states.contains(rule.from())).toList();
    }

    private static List<Integer> targets(List<Rule> rules, Predicate<Rule> which) {
        return rules.stream().filter(which).map(Rule::to).toList();
    }
}
