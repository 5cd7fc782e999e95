package dev.waybill.internal.fields;

import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Where the sensitive values of an event type are. It is a graph, since a schema can refer to itself: state 0 stands
 * for the payload, and each {@link Rule} leads from a value's state to that of a value inside it, or marks it.
 */
public final class SensitiveFields {

    private final List<Rule> rules;
    private final FieldGraph graph;

    /** The rules on subjects, of each version of the marks that has any, newest first. */
    private final List<FieldGraph> namings;

    private SensitiveFields(List<Rule> rules, List<List<Rule>> versions) {
        this.rules = rules;
        this.graph = new FieldGraph(rules);
        this.namings = versions.stream()
                .map(version -> FieldGraph.trim(version, Subjects::concerns))
                .filter(naming -> !naming.isEmpty())
                .distinct()
                .map(FieldGraph::new)
                .toList();
    }

    /** Leaves out the rules that lead to nothing sensitive, and numbers the states anew. */
    public static SensitiveFields of(List<Rule> rules) {
        return of(rules, List.of(rules));
    }

    /** For rules that join several versions, which are given newest first. */
    static SensitiveFields of(List<Rule> rules, List<List<Rule>> versions) {
        return new SensitiveFields(FieldGraph.trim(rules, FieldGraph::saysAnything), versions);
    }

    public boolean hasSubjects() {
        return !namings.isEmpty();
    }

    /** Why the rules of one class or schema would leave a value without a subject, as the end of a sentence. */
    public Optional<String> problemWithSubjects() {
        return SubjectScopes.problem(rules);
    }

    /** Throws an {@link IllegalArgumentException} if a subject is not text or a number, or an object has two in one role. */
    public Subjects subjectsIn(byte[] payload) {
        return new Subjects(namings, payload);
    }

    public List<Rule> rules() {
        return rules;
    }

    public boolean isEmpty() {
        return rules.isEmpty();
    }

    /** Empty if the payload is not JSON in UTF-8. */
    public Optional<Found> find(byte[] payload) {
        return graph.find(payload);
    }

    /** Gives each sensitive value, without its pointer, to a consumer. Its memory does not grow with their number. */
    public void forEach(byte[] payload, Consumer<PayloadValue> consumer) {
        graph.visit(payload, (place, start, end) -> consumer.accept(new PayloadValue("", start, end)));
    }

    /** What a rule says. These names are stored. */
    public enum Kind {
        /** Leads to the member that the argument names, in any case and with any underscores or dashes. */
        MEMBER,
        /** Leads to the members in whose names the argument, a regular expression, is found. */
        MATCHING,
        /** Leads to the members that no {@link #EXCEPT} or {@link #EXCEPT_MATCHING} rule of the state names. */
        OTHER_MEMBERS,
        EXCEPT,
        EXCEPT_MATCHING,
        /** Leads to the array item whose index is the argument. */
        ITEM,
        /** Leads to the items from that index on. */
        ITEMS_FROM,
        /** The same value is also in another state. */
        ALSO,
        /** The value is sealed. */
        SEAL,
        /** It is sealed and indexed, as the field that the argument names, or if that is empty, its nearest member. */
        INDEX,
        /** It is the id of the subject of the object that it is a member of, in the role that the argument names. */
        SUBJECT,
        /** It is about the subject in the role that the argument names. */
        OF
    }

    /** One step or mark. A rule that leads nowhere has its own state as {@code to}. */
    public record Rule(int from, Kind kind, String argument, int to) {}

    /**
     * What a payload holds.
     *
     * @param marks the sensitive values, without those that lie inside another
     */
    public record Found(Finding marks, List<Indexed> indexed) {

        /** As {@link Finding#values}. */
        public List<PayloadValue> values() {
            return marks.values();
        }
    }

    /** A string or a number that belongs in the blind index. */
    public record Indexed(String field, PayloadValue value) {}
}
