package dev.waybill.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;

/** The markers. A validator passes over what it does not know, so a slip in one would leave data in the clear. */
final class Markers {

    static final String SENSITIVE = "x-gdpr-sensitive";
    static final String BLIND_INDEX = "x-blind-index";
    static final String SUBJECT = "x-gdpr-subject";

    private static final LevenshteinDistance EDITS = LevenshteinDistance.getDefaultInstance();
    private static final Set<String> MARKERS = Set.of(SENSITIVE, BLIND_INDEX, SUBJECT);
    /** Keywords whose members have names of the user's choosing. */
    private static final Set<String> NAMED = Set.of(
            "properties",
            "patternProperties",
            "dependentSchemas",
            "dependentRequired",
            "dependencies",
            "$defs",
            "definitions",
            "schemas",
            "mapping");

    private static final Set<String> DATA = Set.of("const", "enum", "default", "examples", "example");
    /** Only a reference reaches what lies here. */
    private static final Set<String> LIBRARIES = Set.of("$defs", "definitions", "components");

    private static final String UNUSED = ", which no event type's schema reaches, so it would seal nothing."
            + " Refer to it with $ref or a discriminator, or remove the marker.";

    private Markers() {}

    /** A member of an object in a schema file. */
    private record Member(JsonNode owner, String name, JsonNode value, String pointer) {}

    static void requireWellSpelt(SchemaFile file, JsonNode tree) {
        requireWellSpelt(file, tree, "");
    }

    /** Refuses a marker in any schema or value that is not among those that the event types reach. */
    static void requireReached(SchemaFile file, JsonNode tree, Set<JsonNode> reached) {
        requireReached(file, tree, "", reached, UNUSED);
    }

    static boolean isSet(JsonNode marker) {
        return marker.booleanValue() || marker.isTextual();
    }

    private static void requireWellSpelt(SchemaFile file, JsonNode schema, String pointer) {
        for (Member keyword : members(schema, pointer)) {
            requireWellSpelt(file, keyword);
            if (NAMED.contains(keyword.name())) {
                for (Member named : members(keyword.value(), keyword.pointer())) {
                    requireNoMarker(file, named);
                    requireWellSpelt(file, named.value(), named.pointer());
                }
            } else if (!DATA.contains(keyword.name())) {
                requireWellSpelt(file, keyword.value(), keyword.pointer());
            }
        }
    }

    private static void requireWellSpelt(SchemaFile file, Member keyword) {
        String meant = meant(keyword.name());
        if (meant == null) {
            return;
        }
        if (!meant.equals(keyword.name())) {
            throw file.mistake("has " + keyword.pointer() + ", which marks nothing. Spell it " + meant + ".");
        }
        JsonNode value = keyword.value();
        boolean namesFieldOrRole = value.isTextual()
                && value.asText().matches("[^\\s=]+")
                && !value.asText().matches("(?i)true|false|yes|no");
        if (!value.isBoolean() && !namesFieldOrRole) {
            throw file.mistake("has " + value + " at " + keyword.pointer() + ". Write true or false, without quotes.");
        }
        if (meant.equals(BLIND_INDEX) && isSet(value)) {
            requireIndexable(file, keyword);
        }
        if (meant.equals(SUBJECT) && isSet(value)) {
            requireScalar(file, keyword, "Mark the id inside it.");
        }
    }

    /** A field may be called {@code sensitive}, and have the schema {@code true}. */
    private static void requireNoMarker(SchemaFile file, Member named) {
        if (named.value().isBoolean() && named.name().matches("(?is)x.*|gdpr.+") && meant(named.name()) != null) {
            throw file.mistake("has " + named.pointer() + " among the names. Put it inside the field that it marks.");
        }
    }

    private static void requireReached(
            SchemaFile file, JsonNode node, String pointer, Set<JsonNode> reached, String whyNot) {
        boolean isReached = reached.contains(node);
        for (Member member : members(node, pointer)) {
            if (isReached) {
                // A reference can lead into what looked like data or a list of names.
                requireWellSpelt(file, member);
            } else if (MARKERS.contains(member.name()) && isSet(member.value())) {
                throw file.mistake("has " + member.pointer() + whyNot);
            }
            requireReached(
                    file, member.value(), member.pointer(), reached, isReached ? whyNotUnder(member.name()) : whyNot);
        }
    }

    private static String whyNotUnder(String keyword) {
        if (DATA.contains(keyword)) {
            return ", where it marks no field: what lies under " + keyword + " is data. Move it beside " + keyword
                    + ".";
        }
        return LIBRARIES.contains(keyword) ? UNUSED : ", where it marks no field. Check the keywords above it.";
    }

    private static void requireIndexable(SchemaFile file, Member marker) {
        JsonNode schema = marker.owner();
        if (schema.has(SENSITIVE) && !isSet(schema.get(SENSITIVE))) {
            throw file.mistake(
                    "has " + marker.pointer() + " on a field that it calls not sensitive. An indexed field is sealed.");
        }
        requireScalar(file, marker, "Mark the values inside it.");
    }

    private static void requireScalar(SchemaFile file, Member marker, String advice) {
        JsonNode schema = marker.owner();
        if (schema.has("properties")
                || schema.has("items")
                || schema.path("type").toString().matches(".*(object|array|boolean).*")) {
            throw file.mistake("has " + marker.pointer() + " on what is not text or a number. " + advice);
        }
    }

    private static List<Member> members(JsonNode node, String pointer) {
        List<Member> members = new ArrayList<>();
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            members.add(new Member(node, Integer.toString(i), node.get(i), pointer + "/" + i));
        }
        for (Map.Entry<String, JsonNode> each : node.properties()) {
            members.add(new Member(node, each.getKey(), each.getValue(), pointer + Pointer.step(each.getKey())));
        }
        return members;
    }

    /** The marker that a keyword is, or is nearly. */
    private static @Nullable String meant(String keyword) {
        String letters =
                keyword.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "").replaceFirst("^x", "");
        if (EDITS.apply(letters, "gdprsensitive") <= 3
                || EDITS.apply(letters, "sensitive") <= 2
                || letters.matches("gdpr|sensitivegdpr")) {
            return SENSITIVE;
        }
        if (EDITS.apply(letters, "gdprsubject") <= 2) {
            return SUBJECT;
        }
        return EDITS.apply(letters, "blindindex") <= 2 ? BLIND_INDEX : null;
    }
}
