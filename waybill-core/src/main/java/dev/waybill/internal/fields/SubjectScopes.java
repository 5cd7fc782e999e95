package dev.waybill.internal.fields;

import static java.util.stream.Collectors.toSet;

import dev.waybill.internal.check.Text;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Checks that a class or a schema which names a subject has one for each sensitive value. An erasure would miss any other. */
final class SubjectScopes {

    /**
     * A place that the rules lead to.
     *
     * @param roles those that the objects around it have subjects for
     * @param inside whether a value around it is sealed
     */
    private record Visit(int state, boolean isMember, Set<String> roles, boolean inside) {}

    private final List<Rule> rules;
    private final Set<Visit> visited = new HashSet<>();

    private SubjectScopes(List<Rule> rules) {
        this.rules = rules;
    }

    static Optional<String> problem(List<Rule> rules) {
        return rules.stream().anyMatch(Subjects::concerns)
                ? new SubjectScopes(rules).at(new Visit(0, false, Set.of(), false), "")
                : Optional.empty();
    }

    private Optional<String> at(Visit visit, String path) {
        if (!visited.add(visit)) {
            return Optional.empty();
        }
        List<Rule> own = StoredFields.rulesAt(rules, visit.state());
        Set<String> named = own.stream()
                .filter(rule -> rule.kind() == Kind.MEMBER)
                .flatMap(rule -> arguments(StoredFields.rulesAt(rules, rule.to()), Kind.SUBJECT).stream())
                .collect(toSet());
        Set<String> roles = new HashSet<>(named);
        roles.addAll(visit.roles());
        Set<String> wanted = arguments(own, Kind.OF);
        String role = wanted.stream().findFirst().orElse("");
        boolean sealed = own.stream().anyMatch(FieldGraph::marks);
        if (!visit.isMember() && !arguments(own, Kind.SUBJECT).isEmpty()) {
            return Optional.of("the subject at " + Text.quote(path) + " is not a named member of an object");
        }
        if (visit.inside() && !(named.isEmpty() && wanted.isEmpty())) {
            return Optional.of(Text.quote(path) + " has a subject of its own, and lies in a value that is sealed whole,"
                    + " with one key. Mark the fields of that value in place of it");
        }
        if (sealed && !visit.inside() && !roles.contains(role)) {
            return Optional.of("the sensitive value at " + Text.quote(path) + " has no subject"
                    + (role.isEmpty() ? "" : " with the role " + Text.quote(role))
                    + " in its object or in one around it, so erasing a person would miss it."
                    + (roles.isEmpty() ? " Name one there" : " Name one there, or give the value the role of one"));
        }
        for (Rule rule : own) {
            String step = switch (rule.kind()) {
                case MEMBER, ITEM -> rule.argument();
                case MATCHING, OTHER_MEMBERS, ITEMS_FROM -> "*";
                default -> null;
            };
            Optional<String> problem = step == null
                    ? Optional.empty()
                    : at(
                            new Visit(rule.to(), rule.kind() == Kind.MEMBER, roles, visit.inside() || sealed),
                            path + "/" + step);
            if (problem.isPresent()) {
                return problem;
            }
        }
        return Optional.empty();
    }

    private static Set<String> arguments(List<Rule> rules, Kind kind) {
        return rules.stream()
                .filter(rule -> rule.kind() == kind)
                .map(Rule::argument)
                .collect(toSet());
    }
}
