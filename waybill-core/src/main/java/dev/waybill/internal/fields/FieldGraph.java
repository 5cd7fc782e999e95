package dev.waybill.internal.fields;

import static java.util.stream.Collectors.groupingBy;

import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.event.JsonWalk.Place;
import dev.waybill.internal.fields.SensitiveFields.Found;
import dev.waybill.internal.fields.SensitiveFields.Indexed;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Follows the rules through a payload, in every state that a value can be in at once. It errs towards sealing: a name
 * counts in any spelling, an array's items stand in for the object that was expected, and a single value for an array.
 */
final class FieldGraph {

    private final Map<Integer, List<Rule>> byState;
    private final Map<String, Pattern> patterns = new HashMap<>();

    FieldGraph(List<Rule> rules) {
        byState = rules.stream().collect(groupingBy(Rule::from));
        for (Rule rule : rules) {
            if (rule.kind() == Kind.MATCHING || rule.kind() == Kind.EXCEPT_MATCHING) {
                patterns.computeIfAbsent(rule.argument(), Pattern::compile);
            } else if ((rule.kind() == Kind.ITEM || rule.kind() == Kind.ITEMS_FROM)
                    && Integer.parseInt(rule.argument()) < 0) {
                throw new IllegalArgumentException("A rule names an item at a negative index.");
            }
        }
    }

    /** So that a change to a schema's other fields leaves the stored rules as they are. */
    static List<Rule> trim(List<Rule> rules, Predicate<Rule> aim) {
        Set<Integer> useful = leadingTo(aim, rules);
        Map<Integer, List<Rule>> kept = rules.stream()
                .filter(rule -> useful.contains(rule.to()))
                .distinct()
                .sorted(Comparator.comparing(Rule::kind).thenComparing(Rule::argument))
                .collect(groupingBy(Rule::from));
        List<Integer> order = new ArrayList<>(List.of(0));
        Map<Integer, Integer> numbers = new HashMap<>(Map.of(0, 0));
        List<Rule> trimmed = new ArrayList<>();
        for (int number = 0; number < order.size(); number++) {
            List<Rule> own = kept.getOrDefault(order.get(number), List.of());
            boolean hasOthers = own.stream().anyMatch(rule -> rule.kind() == Kind.OTHER_MEMBERS);
            for (Rule rule : own) {
                if (numbers.putIfAbsent(rule.to(), order.size()) == null) {
                    order.add(rule.to());
                }
                if (hasOthers || (rule.kind() != Kind.EXCEPT && rule.kind() != Kind.EXCEPT_MATCHING)) {
                    trimmed.add(new Rule(number, rule.kind(), rule.argument(), numbers.getOrDefault(rule.to(), 0)));
                }
            }
        }
        return List.copyOf(trimmed);
    }

    static Set<Integer> leadingTo(Predicate<Rule> aim, List<Rule> rules) {
        Map<Integer, List<Rule>> byTarget = rules.stream().collect(groupingBy(Rule::to));
        List<Integer> found =
                new ArrayList<>(rules.stream().filter(aim).map(Rule::from).toList());
        Set<Integer> states = new HashSet<>(found);
        for (int i = 0; i < found.size(); i++) {
            for (Rule rule : byTarget.getOrDefault(found.get(i), List.of())) {
                if (states.add(rule.from())) {
                    found.add(rule.from());
                }
            }
        }
        return states;
    }

    /** Whether two names differ only in case, underscores and dashes, as one name does under two naming strategies. */
    static boolean isSpelling(String one, String other) {
        int i = 0;
        int j = 0;
        while (true) {
            i = afterSeparators(one, i);
            j = afterSeparators(other, j);
            if (i == one.length() || j == other.length()) {
                return i == one.length() && j == other.length();
            }
            if (Character.toLowerCase(one.charAt(i++)) != Character.toLowerCase(other.charAt(j++))) {
                return false;
            }
        }
    }

    /** A leading one is part of the name, as in {@code _id}. */
    private static int afterSeparators(String name, int from) {
        int at = from;
        while (from > 0 && at < name.length() && (name.charAt(at) == '_' || name.charAt(at) == '-')) {
            at++;
        }
        return at;
    }

    /** Shows the outermost marked values' bytes to a visitor, and keeps nothing of them. */
    void visit(byte[] payload, JsonWalk.Visitor visitor) {
        JsonWalk.walk(payload, root(), new Steps() {
            @Override
            public void passed(At at, int start, int end) {
                if (at.sealed() && !at.inside()) {
                    visitor.visit(at.place(), start, end);
                }
            }
        });
    }

    /** Shows each value that the rules reach to a visitor, once with each of its rules. */
    void visitRules(byte[] payload, RuleVisitor visitor) {
        JsonWalk.walk(payload, root(), new Steps() {
            @Override
            public void passed(At at, int start, int end) {
                at.rules().forEach(rule -> visitor.visit(rule, at.place(), start, end));
            }
        });
    }

    interface RuleVisitor {
        void visit(Rule rule, Place place, int start, int end);
    }

    Optional<Found> find(byte[] payload) {
        Search search = new Search(payload);
        return JsonWalk.walk(payload, root(), search)
                ? Optional.of(new Found(search.pointers.finding(search.values), search.indexed))
                : Optional.empty();
    }

    static boolean saysAnything(Rule rule) {
        return marks(rule) || Subjects.concerns(rule);
    }

    static boolean marks(Rule rule) {
        return rule.kind() == Kind.SEAL || rule.kind() == Kind.INDEX;
    }

    /**
     * A value that some rules reach.
     *
     * @param field the nearest member that a rule names
     * @param inside whether a value around it is sealed
     */
    private record At(Place place, String field, boolean inside, boolean sealed, List<Rule> rules) {}

    private At root() {
        return at(Place.ROOT, "", false, List.of(0));
    }

    private static boolean leadsToItems(Rule rule) {
        return rule.kind() == Kind.ITEM || rule.kind() == Kind.ITEMS_FROM;
    }

    private At at(Place place, String field, boolean inside, List<Integer> states) {
        List<Rule> rules = new ArrayList<>();
        boolean sealed = false;
        List<Integer> all = new ArrayList<>(new LinkedHashSet<>(states));
        for (int i = 0; i < all.size(); i++) {
            for (Rule rule : byState.getOrDefault(all.get(i), List.of())) {
                rules.add(rule);
                sealed |= marks(rule);
                if (rule.kind() == Kind.ALSO && !all.contains(rule.to())) {
                    all.add(rule.to());
                }
            }
        }
        return new At(place, field, inside, sealed, rules);
    }

    private boolean names(Rule rule, String name) {
        return switch (rule.kind()) {
            case MEMBER -> isSpelling(rule.argument(), name);
            case EXCEPT -> rule.argument().equals(name);
            case MATCHING, EXCEPT_MATCHING ->
                Objects.requireNonNull(patterns.get(rule.argument()))
                        .matcher(name)
                        .find();
            default -> false;
        };
    }

    private boolean leadsToMember(Rule rule, String name) {
        return switch (rule.kind()) {
            case MEMBER, MATCHING -> names(rule, name);
            case OTHER_MEMBERS ->
                byState.getOrDefault(rule.from(), List.of()).stream()
                        .noneMatch(other -> (other.kind() == Kind.EXCEPT || other.kind() == Kind.EXCEPT_MATCHING)
                                && names(other, name));
            default -> false;
        };
    }

    /** The steps from a value's states to those of the values in it. */
    private abstract class Steps implements JsonWalk.Guide<At> {

        @Override
        public @Nullable At member(At parent, String name) {
            List<Integer> states = new ArrayList<>();
            String field = parent.field();
            for (Rule rule : parent.rules()) {
                if (leadsToMember(rule, name)) {
                    states.add(rule.to());
                    // A mark of this very spelling names the field, if there is one.
                    field = rule.kind() == Kind.MEMBER && !field.equals(name) ? rule.argument() : field;
                }
            }
            return within(parent, name, field, states);
        }

        @Override
        public @Nullable At item(At parent, int index) {
            List<Integer> states = new ArrayList<>();
            for (Rule rule : parent.rules()) {
                if ((rule.kind() == Kind.ITEM && index == Integer.parseInt(rule.argument()))
                        || (rule.kind() == Kind.ITEMS_FROM && index >= Integer.parseInt(rule.argument()))) {
                    states.add(rule.to());
                } else if (rule.kind() == Kind.MEMBER
                        || rule.kind() == Kind.MATCHING
                        || rule.kind() == Kind.OTHER_MEMBERS) {
                    states.add(rule.from());
                }
            }
            return within(parent, Integer.toString(index), parent.field(), states);
        }

        @Override
        public At single(At given) {
            At at = given;
            List<Integer> states = new ArrayList<>(0);
            for (int known = -1; known < states.size(); ) {
                known = states.size();
                for (Rule rule : at.rules()) {
                    if (leadsToItems(rule) && !states.contains(rule.to())) {
                        states.add(rule.to());
                    }
                }
                if (known < states.size()) {
                    List<Integer> all = new ArrayList<>(states);
                    given.rules().forEach(rule -> all.add(rule.from()));
                    at = at(given.place(), given.field(), given.inside(), all);
                }
            }
            // Only a schema that says so can have a payload sealed whole.
            return at.sealed() && given.place().parent() == null ? given : at;
        }

        private @Nullable At within(At parent, String step, String field, List<Integer> states) {
            return states.isEmpty()
                    ? null
                    : at(new Place(parent.place(), step), field, parent.inside() || parent.sealed(), states);
        }
    }

    private final class Search extends Steps {

        final List<PayloadValue> values = new ArrayList<>();
        final List<Indexed> indexed = new ArrayList<>();
        final PointerBudget pointers;
        private final byte[] payload;

        Search(byte[] payload) {
            this.payload = payload;
            this.pointers = new PointerBudget(payload);
        }

        @Override
        public void passed(At at, int start, int end) {
            if (!at.sealed()) {
                return;
            }
            PayloadValue value = pointers.valueAt(at.place(), start, end);
            if (!at.inside()) {
                values.add(value);
            }
            boolean scalar = payload[start] == '"' || payload[start] == '-' || Character.isDigit(payload[start]);
            for (Rule rule : at.rules()) {
                if (rule.kind() == Kind.INDEX && scalar) {
                    indexed.add(new Indexed(rule.argument().isEmpty() ? at.field() : rule.argument(), value));
                }
            }
        }
    }
}
