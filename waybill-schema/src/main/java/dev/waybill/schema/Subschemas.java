package dev.waybill.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.keyword.RefValidator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Steps from one schema to another, as the validator would. */
final class Subschemas {

    private Subschemas() {}

    /** Where its {@code $ref} leads, if it has one. */
    static Optional<Schema> referredBy(Schema schema) {
        return Optional.ofNullable(schema.getSchemaNode().get("$ref")).map(reference -> resolve(schema, reference));
    }

    /** Where a reference leads that is written in a schema. */
    static Schema resolve(Schema from, JsonNode reference) {
        Schema target = new RefValidator(from.getSchemaLocation(), reference, from, from.getSchemaContext())
                .getSchemaRef()
                .getSchema();
        if (target == null) {
            throw new IllegalArgumentException(reference + " in " + from.getSchemaLocation() + " leads nowhere");
        }
        return target;
    }

    /** The subschema under a keyword, or under one of its names or indexes. */
    static Schema child(Schema parent, String keyword, @Nullable Object step) {
        JsonNode node = parent.getSchemaNode().get(keyword);
        SchemaLocation location = parent.getSchemaLocation().append(keyword);
        if (step instanceof String name) {
            return parent.getSchemaContext().newSchema(location.append(name), node.get(name), parent);
        }
        if (step instanceof Integer index) {
            return parent.getSchemaContext().newSchema(location.append(index), node.get(index), parent);
        }
        return parent.getSchemaContext().newSchema(location, node, parent);
    }

    static String where(Schema schema, String keyword) {
        return schema.getSchemaLocation().append(keyword).toString();
    }
}
