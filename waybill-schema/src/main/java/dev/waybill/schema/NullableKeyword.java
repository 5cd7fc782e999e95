package dev.waybill.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaContext;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.keyword.AnnotationKeyword;
import com.networknt.schema.keyword.Keyword;
import com.networknt.schema.keyword.KeywordValidator;
import com.networknt.schema.path.NodePath;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.StreamSupport;

/**
 * A keyword that heeds OpenAPI's {@code nullable} beside it. That alone decides whether null passes its schema, so it
 * also holds beside {@code enum}, {@code $ref} and {@code allOf}.
 */
record NullableKeyword(Keyword plain) implements Keyword {

    static final String NAME = "nullable";
    static final Keyword ITSELF = new NullableKeyword(new AnnotationKeyword(NAME));

    private static final Set<String> CAN_REFUSE_NULL = Set.of(
            "type", "enum", "const", "$ref", "$dynamicRef", "$recursiveRef", "allOf", "anyOf", "oneOf", "not", "if");

    /** Replacements for those of a dialect's keywords that need one. */
    static List<NullableKeyword> around(Collection<Keyword> keywords) {
        return keywords.stream()
                .filter(keyword -> CAN_REFUSE_NULL.contains(keyword.getValue()))
                .map(NullableKeyword::new)
                .toList();
    }

    @Override
    public String getValue() {
        return plain.getValue();
    }

    @Override
    public KeywordValidator newValidator(SchemaLocation location, JsonNode value, Schema parent, SchemaContext context)
            throws Exception {
        KeywordValidator validator = plain.newValidator(location, value, parent, context);
        JsonNode schema = parent.getSchemaNode();
        if (!schema.has(NAME)) {
            return validator;
        }
        requireMeaningful(parent);
        // Up to draft 7, the validator drops whatever stands beside a $ref.
        String refuser = schema.has("$ref") ? "$ref" : schema.has("type") ? "type" : NAME;
        return new UnlessNull(validator, schema.get(NAME), getValue().equals(refuser));
    }

    private static void requireMeaningful(Schema parent) {
        JsonNode schema = parent.getSchemaNode();
        String place = Subschemas.where(parent, NAME);
        if (!schema.get(NAME).isBoolean()) {
            throw new SchemaException(place + " is not a boolean. Write true or false, without quotes");
        }
        boolean namesNull = schema.path("type").toString().contains("\"null\"")
                || schema.path("const").isNull()
                || StreamSupport.stream(schema.path("enum").spliterator(), false)
                        .anyMatch(JsonNode::isNull);
        if (namesNull && !schema.get(NAME).booleanValue()) {
            throw new SchemaException(
                    place + " is false, and the type, enum or const beside it allows null. Remove one");
        }
    }

    /** Of a schema's keywords, only one reports a null that is not allowed. */
    private record UnlessNull(KeywordValidator plain, JsonNode nullable, boolean reports) implements KeywordValidator {

        @Override
        public void validate(ExecutionContext context, JsonNode value, JsonNode payload, NodePath place) {
            if (!value.isNull()) {
                plain.validate(context, value, payload, place);
            } else if (reports && !nullable.booleanValue()) {
                context.addError(com.networknt.schema.Error.builder()
                        .keyword(NAME)
                        .message("must not be null")
                        .schemaNode(nullable)
                        .instanceLocation(place)
                        .evaluationPath(context.getEvaluationPath())
                        .build());
            }
        }

        @Override
        public void preloadSchema() {
            plain.preloadSchema();
        }

        @Override
        public String getKeyword() {
            return plain.getKeyword();
        }

        @Override
        public SchemaLocation getSchemaLocation() {
            return plain.getSchemaLocation();
        }
    }
}
