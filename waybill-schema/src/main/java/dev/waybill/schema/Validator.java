package dev.waybill.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import dev.waybill.spi.PayloadRules.Violation;
import java.io.IOException;
import java.util.List;
import java.util.Set;

/** Validates against one schema. It words the errors itself, because the library's messages can quote the payload. */
record Validator(Schema schema) {

    private static final int MAX_RULE_CHARS = 120;
    /** Their errors lie with a member, and are reported on its object. */
    private static final Set<String> ABOUT_A_NAME =
            Set.of("additionalProperties", "unevaluatedProperties", "propertyNames");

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
            List<com.networknt.schema.Error> errors = schema.validate(tree);
            return (unseen.isEmpty() ? errors : Unseen.at(unseen).standing(errors))
                    .stream().map(Validator::violation).toList();
        } catch (StackOverflowError e) {
            return whole("cannot be checked: a pattern is too deep for its text, or a $ref leads in a circle");
        } catch (RuntimeException e) {
            return whole(
                    "cannot be checked: the validator threw " + e.getClass().getName());
        }
    }

    private static List<Violation> whole(String rule) {
        return List.of(new Violation("", rule));
    }

    private static Violation violation(com.networknt.schema.Error error) {
        String pointer = Unseen.pointer(
                error.getInstanceLocation(), error.getInstanceLocation().getNameCount());
        String keyword = error.getKeyword();
        if (keyword.equals("required")) {
            return new Violation(pointer, "lacks \"" + error.getProperty() + "\", which is required");
        }
        if (ABOUT_A_NAME.contains(keyword) && error.getProperty() != null) {
            return new Violation(pointer + Unseen.step(error.getProperty()), "is not allowed by " + keyword);
        }
        String demand = String.valueOf(error.getSchemaNode());
        boolean brief = demand.length() <= MAX_RULE_CHARS && !demand.contains("{\"");
        return new Violation(pointer, "fails " + keyword + (brief ? " " + demand : ""));
    }
}
