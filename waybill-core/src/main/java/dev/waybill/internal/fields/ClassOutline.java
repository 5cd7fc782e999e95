package dev.waybill.internal.fields;

import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The JSON of a payload class, and where sensitive values are or may be in it.
 *
 * @param rules with none left out, so that each member has one
 * @param written the members that the codec is known to write
 * @param open rules that seal the values whose classes are not declared, and so may have marks that nobody here has seen
 */
public record ClassOutline(List<Rule> rules, List<Written> written, List<Rule> open) {

    /**
     * A member that is written.
     *
     * @param holder the state of its object
     * @param value the state of its value
     * @param derived whether a getter computes it, perhaps from what is marked
     */
    record Written(int holder, int value, String name, String label, boolean derived) {}

    /** What is marked. */
    public SensitiveFields marked() {
        return SensitiveFields.of(rules);
    }

    /** What is sealed when the class is published: also whatever an object computes while it holds a marked value. */
    public SensitiveFields published() {
        return SensitiveFields.of(Stream.concat(rules.stream(), derived()).toList());
    }

    /** What an inbox seals beside the marks. It has only the JSON, and cannot look for marks in the sender's objects. */
    public SensitiveFields unseen() {
        List<Rule> all = new ArrayList<>(rules);
        all.removeIf(FieldGraph::saysAnything);
        all.addAll(open);
        derived().forEach(all::add);
        return SensitiveFields.of(all);
    }

    private Stream<Rule> derived() {
        Set<Integer> marking = FieldGraph.leadingTo(FieldGraph::marks, rules);
        return written.stream()
                .filter(member -> member.derived() && marking.contains(member.holder()))
                .map(member -> new Rule(member.value(), Kind.SEAL, "", member.value()));
    }
}
