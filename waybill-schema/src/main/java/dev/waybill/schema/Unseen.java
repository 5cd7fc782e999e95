package dev.waybill.schema;

import com.networknt.schema.path.NodePath;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Tells, as they arise in one evaluation, which errors may be due only to values being sealed or erased. A branch that
 * has no others counts as matching.
 */
final class Unseen {

    private static final String SEVERAL_MATCH = "oneOf.indexes";
    /** Their outcome can turn on any value inside the one that they are applied to. */
    private static final Set<String> HOLISTIC = Set.of(
            "then",
            "else",
            "not",
            "contains",
            "minContains",
            "maxContains",
            "const",
            "enum",
            "uniqueItems",
            "unevaluatedProperties",
            "unevaluatedItems");

    private static final Set<String> TAKE_A_STEP = Set.of(
            "properties",
            "patternProperties",
            "prefixItems",
            "allOf",
            "oneOf",
            "anyOf",
            "dependentSchemas",
            "dependencies");
    private static final Set<String> DESCEND = Set.of(
            "properties",
            "patternProperties",
            "additionalProperties",
            "items",
            "prefixItems",
            "additionalItems",
            "unevaluatedProperties",
            "unevaluatedItems",
            "contains");

    /** A value that is unseen, or holds one that is. */
    private static final class Value {
        final Map<String, Value> byStep = new HashMap<>(2);
        boolean unseen;
    }

    private final Value payload = new Value();
    /** The last oneOf that several branches matched, perhaps only for want of seeing a value. */
    private @Nullable NodePath undecidedChoice;

    Unseen(Set<String> pointers) {
        for (String pointer : pointers) {
            Value value = payload;
            for (int start = 0; start < pointer.length(); ) {
                int slash = pointer.indexOf('/', start + 1);
                int end = slash < 0 ? pointer.length() : slash;
                value = value.byStep.computeIfAbsent(pointer.substring(start, end), step -> new Value());
                start = end;
            }
            value.unseen = true;
        }
    }

    boolean excuses(com.networknt.schema.Error error) {
        if (isUnderUndecidedChoice(error.getEvaluationPath())) {
            return true;
        }
        List<Object> keywords = Pointer.elements(error.getEvaluationPath());
        List<Object> steps = Pointer.elements(error.getInstanceLocation());
        Value value = payload;
        int depth = 0;
        int i = 0;
        while (i < keywords.size()) {
            String keyword = keywords.get(i++).toString();
            if (value.unseen || HOLISTIC.contains(keyword)) {
                return true;
            }
            if (keyword.equals("propertyNames")) {
                return false;
            }
            if (DESCEND.contains(keyword) && depth < steps.size()) {
                value = value.byStep.get(Pointer.step(steps.get(depth++)));
                if (value == null) {
                    return false;
                }
            }
            if (TAKE_A_STEP.contains(keyword) || (i < keywords.size() && keywords.get(i) instanceof Integer)) {
                i++;
            }
        }
        if (SEVERAL_MATCH.equals(error.getMessageKey())) {
            undecidedChoice = error.getEvaluationPath();
            return true;
        }
        return value.unseen;
    }

    /** The errors of its other branches follow a oneOf's own. */
    @SuppressWarnings("ReferenceEquality") // The same oneOf has an equal path when it is applied to the next value.
    private boolean isUnderUndecidedChoice(NodePath keywords) {
        for (NodePath at = keywords; at != null; at = at.getParent()) {
            if (at == undecidedChoice) {
                return true;
            }
        }
        return false;
    }
}
