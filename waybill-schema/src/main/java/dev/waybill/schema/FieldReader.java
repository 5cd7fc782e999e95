package dev.waybill.schema;

import static dev.waybill.schema.Subschemas.child;
import static dev.waybill.schema.Subschemas.where;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.fields.SensitiveFields.Kind;
import dev.waybill.internal.fields.SensitiveFields.Rule;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads where a schema's markers lead. A field that any branch of a {@code oneOf}, {@code anyOf}, {@code if} or
 * {@code discriminator} marks is sealed whichever branch matches, so that sealing does not depend on the values, nor on
 * the payload being valid.
 */
final class FieldReader {

    /** These test a value, or reach one only by how others turn out. */
    private static final List<String> CANNOT_MARK = List.of(
            "not", "if", "contains", "propertyNames", "unevaluatedProperties", "unevaluatedItems", "contentSchema");

    private final Discriminators discriminators;
    private final List<Rule> rules = new ArrayList<>();
    private final IdentityHashMap<JsonNode, Integer> states = new IdentityHashMap<>();
    private final Map<Integer, String> mustNotMark = new LinkedHashMap<>();
    private @Nullable String dynamicReference;

    private FieldReader(Discriminators discriminators) {
        this.discriminators = discriminators;
    }

    /** Adds the subschemas that it reads to a set. */
    static List<Rule> read(Schema root, Discriminators discriminators, Set<JsonNode> reached) {
        FieldReader reader = new FieldReader(discriminators);
        reader.stateOf(root);
        reached.addAll(reader.states.keySet());
        reader.mustNotMark.forEach((state, where) -> {
            if (reader.leadsToMarker(state)) {
                throw new IllegalArgumentException("a marker under " + where + " cannot be honoured. Mark the field"
                        + " under properties, additionalProperties or items");
            }
        });
        if (reader.dynamicReference != null && reader.leadsToMarker(0)) {
            throw new IllegalArgumentException(
                    "markers cannot be followed through " + reader.dynamicReference + ". Use $ref");
        }
        return List.copyOf(reader.rules);
    }

    private boolean leadsToMarker(int state) {
        List<Rule> fromThere = new ArrayList<>(List.of(new Rule(0, Kind.ALSO, "", state + 1)));
        rules.forEach(rule -> fromThere.add(new Rule(rule.from() + 1, rule.kind(), rule.argument(), rule.to() + 1)));
        return !SensitiveFields.of(fromThere).isEmpty();
    }

    private int stateOf(Schema schema) {
        JsonNode node = schema.getSchemaNode();
        Integer known = states.get(node);
        if (known != null) {
            return known;
        }
        int state = states.size();
        states.put(node, state);
        readMarkers(node, state);
        readMembers(schema, state);
        readItems(schema, state);
        readBranches(schema, state);
        readReferences(schema, state);
        for (String keyword : CANNOT_MARK) {
            if (node.path(keyword).isObject()) {
                mustNotMark.put(stateOf(child(schema, keyword, null)), where(schema, keyword));
            }
        }
        return state;
    }

    private void readMarkers(JsonNode node, int state) {
        JsonNode sensitive = node.path(Markers.SENSITIVE);
        if (Markers.isSet(sensitive)) {
            rules.add(new Rule(state, Kind.SEAL, "", state));
        }
        JsonNode subject = node.path(Markers.SUBJECT);
        if (Markers.isSet(subject)) {
            rules.add(new Rule(state, Kind.SUBJECT, subject.isTextual() ? subject.textValue() : "", state));
        }
        // A subject's id is about that subject.
        JsonNode role = sensitive.isTextual() ? sensitive : subject;
        if (role.isTextual() && (Markers.isSet(sensitive) || Markers.isSet(node.path(Markers.BLIND_INDEX)))) {
            rules.add(new Rule(state, Kind.OF, role.textValue(), state));
        }
        JsonNode index = node.path(Markers.BLIND_INDEX);
        if (Markers.isSet(index)) {
            rules.add(new Rule(state, Kind.INDEX, index.isTextual() ? index.textValue() : "", state));
        }
    }

    private void readMembers(Schema schema, int state) {
        for (String name : names(schema, "properties")) {
            lead(state, Kind.MEMBER, name, child(schema, "properties", name));
            rules.add(new Rule(state, Kind.EXCEPT, name, state));
        }
        for (String pattern : names(schema, "patternProperties")) {
            lead(state, Kind.MATCHING, pattern, child(schema, "patternProperties", pattern));
            rules.add(new Rule(state, Kind.EXCEPT_MATCHING, pattern, state));
        }
        leadIfPresent(schema, state, Kind.OTHER_MEMBERS, "", "additionalProperties");
    }

    /** Before 2020-12, a tuple was {@code items} and its rest {@code additionalItems}. */
    private void readItems(Schema schema, int state) {
        boolean older = schema.getSchemaNode().path("items").isArray();
        String tuple = older ? "items" : "prefixItems";
        int length = schema.getSchemaNode().path(tuple).size();
        for (int i = 0; i < length; i++) {
            lead(state, Kind.ITEM, Integer.toString(i), child(schema, tuple, i));
        }
        leadIfPresent(schema, state, Kind.ITEMS_FROM, Integer.toString(length), older ? "additionalItems" : "items");
    }

    private void readBranches(Schema schema, int state) {
        for (String keyword : List.of("allOf", "anyOf", "oneOf")) {
            for (int i = 0; i < schema.getSchemaNode().path(keyword).size(); i++) {
                lead(state, Kind.ALSO, "", child(schema, keyword, i));
            }
        }
        for (String keyword : List.of("dependentSchemas", "dependencies")) {
            for (String name : names(schema, keyword)) {
                if (schema.getSchemaNode().get(keyword).get(name).isObject()) {
                    lead(state, Kind.ALSO, "", child(schema, keyword, name));
                }
            }
        }
        leadIfPresent(schema, state, Kind.ALSO, "", "then");
        leadIfPresent(schema, state, Kind.ALSO, "", "else");
    }

    private void readReferences(Schema schema, int state) {
        Subschemas.referredBy(schema).ifPresent(target -> lead(state, Kind.ALSO, "", target));
        discriminators.subtypes(schema).forEach(subtype -> lead(state, Kind.ALSO, "", subtype));
        for (String keyword : List.of("$dynamicRef", "$recursiveRef")) {
            if (schema.getSchemaNode().has(keyword)) {
                dynamicReference = where(schema, keyword);
            }
        }
    }

    private void leadIfPresent(Schema schema, int state, Kind kind, String argument, String keyword) {
        if (schema.getSchemaNode().path(keyword).isObject()) {
            lead(state, kind, argument, child(schema, keyword, null));
        }
    }

    private void lead(int state, Kind kind, String argument, Schema to) {
        rules.add(new Rule(state, kind, argument, stateOf(to)));
    }

    private static List<String> names(Schema schema, String keyword) {
        return schema.getSchemaNode().path(keyword).properties().stream()
                .map(Map.Entry::getKey)
                .toList();
    }
}
