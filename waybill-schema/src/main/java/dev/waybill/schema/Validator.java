package dev.waybill.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.Schema;
import dev.waybill.spi.PayloadRules.Violation;
import java.io.IOException;
import java.util.AbstractList;
import java.util.List;
import java.util.Set;

/** Validates against one schema. It words the errors itself, because the library's messages can quote the payload. */
record Validator(Schema schema, ExecutionConfig config) {

    private static final int MAX_RULE_CHARS = 120;
    /** Their errors lie with a member, and are reported on its object. */
    private static final Set<String> ABOUT_A_NAME =
            Set.of("additionalProperties", "unevaluatedProperties", "propertyNames");

    Validator(Schema schema) {
        this(schema, schema.createExecutionContext().getExecutionConfig());
    }

    /** The first {@link Evaluation#MAX_ERRORS}. */
    List<Violation> violations(byte[] payload, Set<String> unseen) {
        JsonNode tree;
        try {
            tree = StrictJson.read(payload);
        } catch (IOException e) {
            return whole("must be JSON without a repeated name or a number of more than " + StrictJson.MAX_DIGITS
                    + " digits");
        }
        if (tree == null || tree.isMissingNode()) {
            return whole("must be JSON");
        }
        try {
            List<com.networknt.schema.Error> errors = Evaluation.errors(schema, config, tree, unseen);
            return errors.isEmpty() ? List.of() : worded(errors);
        } catch (StackOverflowError e) {
            return whole("cannot be checked: a pattern is too deep for its text, or a $ref leads in a circle");
        } catch (RuntimeException e) {
            return whole(
                    "cannot be checked: the validator threw " + e.getClass().getName());
        }
    }

    /** Each is worded when it is read, because every pointer may repeat a name that is as long as the payload. */
    private static List<Violation> worded(List<com.networknt.schema.Error> errors) {
        return new AbstractList<>() {
            @Override
            public Violation get(int index) {
                return violation(errors.get(index));
            }

            @Override
            public int size() {
                return errors.size();
            }
        };
    }

    private static List<Violation> whole(String rule) {
        return List.of(new Violation("", rule));
    }

    private static Violation violation(com.networknt.schema.Error error) {
        String pointer = Pointer.of(error.getInstanceLocation());
        String keyword = error.getKeyword();
        if (keyword.equals("required")) {
            return new Violation(pointer, "lacks \"" + error.getProperty() + "\", which is required");
        }
        if (keyword.equals("false")) {
            return new Violation(pointer, "is not allowed: its schema is false");
        }
        if (ABOUT_A_NAME.contains(keyword) && error.getProperty() != null) {
            return new Violation(pointer + Pointer.step(error.getProperty()), "is not allowed by " + keyword);
        }
        String demand = String.valueOf(error.getSchemaNode());
        boolean brief = demand.length() <= MAX_RULE_CHARS && !demand.contains("{\"");
        return new Violation(pointer, "fails " + keyword + (brief ? " " + demand : ""));
    }
}
