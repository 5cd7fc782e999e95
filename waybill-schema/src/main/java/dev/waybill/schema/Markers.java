package dev.waybill.schema;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The two markers. A validator passes over what it does not know, so a slip in one would leave data in the clear. */
final class Markers {

    static final String SENSITIVE = "x-gdpr-sensitive";
    static final String BLIND_INDEX = "x-blind-index";

    /** Keywords whose members have names of the user's choosing. */
    private static final Set<String> NAMED = Set.of(
            "properties",
            "patternProperties",
            "dependentSchemas",
            "dependentRequired",
            "dependencies",
            "$defs",
            "definitions");

    private static final Set<String> DATA = Set.of("const", "enum", "default", "examples", "example");
    /** What lies here need not be used. */
    private static final Set<String> LIBRARIES = Set.of("$defs", "definitions", "components");

    private Markers() {}

    /** A member of an object in a schema file. */
    private record Member(
            JsonNode owner, String name, JsonNode value, String pointer, boolean freelyNamed, boolean inUse) {}

    static void requireWellSpelt(SchemaFile file, JsonNode tree) {
        walk(tree, "", false, false, Set.of(), member -> {
            String meant = meant(member.name());
            if (meant == null || (member.freelyNamed() && !member.value().isBoolean())) {
                return;
            }
            if (member.freelyNamed()) {
                throw file.mistake(
                        "has " + member.pointer() + " among the names. Put it inside the field that it marks.");
            }
            if (!meant.equals(member.name())) {
                throw file.mistake("has " + member.pointer() + ", which marks nothing. Spell it " + meant + ".");
            }
            boolean namesField = meant.equals(BLIND_INDEX)
                    && member.value().asText().matches("[^\\s=]+")
                    && member.value().isTextual()
                    && !member.value().asText().matches("(?i)true|false|yes|no");
            if (!member.value().isBoolean() && !namesField) {
                throw file.mistake(
                        "has " + member.value() + " at " + member.pointer() + ". Write true or false, without quotes.");
            }
            if (meant.equals(BLIND_INDEX) && isSet(member.value())) {
                requireIndexable(file, member);
            }
        });
    }

    /** Refuses a marker that no field leads to, such as one under a misspelt keyword. */
    static void requireReached(SchemaFile file, JsonNode tree, Set<JsonNode> reached) {
        walk(tree, "", false, false, reached, member -> {
            boolean marker = member.name().equals(SENSITIVE) || member.name().equals(BLIND_INDEX);
            if (marker
                    && !member.freelyNamed()
                    && isSet(member.value())
                    && member.inUse()
                    && !reached.contains(member.owner())) {
                throw file.mistake(
                        "has " + member.pointer() + ", where it marks no field. Check the keywords above it.");
            }
        });
    }

    static boolean isSet(JsonNode marker) {
        return marker.booleanValue() || marker.isTextual();
    }

    private static void requireIndexable(SchemaFile file, Member marker) {
        JsonNode schema = marker.owner();
        if (schema.has(SENSITIVE) && !isSet(schema.get(SENSITIVE))) {
            throw file.mistake(
                    "has " + marker.pointer() + " on a field that it calls not sensitive. An indexed field is sealed.");
        }
        if (schema.has("properties")
                || schema.has("items")
                || schema.path("type").toString().matches(".*(object|array|boolean).*")) {
            throw file.mistake(
                    "has " + marker.pointer() + " on what is not text or a number. Mark the values inside it.");
        }
    }

    private static void walk(
            JsonNode node,
            String pointer,
            boolean freelyNamed,
            boolean inUse,
            Set<JsonNode> reached,
            Consumer<Member> visit) {
        boolean used = inUse || reached.contains(node);
        if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                walk(node.get(i), pointer + "/" + i, false, used, reached, visit);
            }
        }
        for (Map.Entry<String, JsonNode> member : node.properties()) {
            String name = member.getKey();
            String place = pointer + "/" + name;
            visit.accept(new Member(node, name, member.getValue(), place, freelyNamed, used));
            if (freelyNamed) {
                walk(member.getValue(), place, false, used, reached, visit);
            } else if (!DATA.contains(name)) {
                walk(member.getValue(), place, NAMED.contains(name), used && !LIBRARIES.contains(name), reached, visit);
            }
        }
    }

    /** The marker that a keyword is, or is nearly. */
    private static @Nullable String meant(String keyword) {
        String letters =
                keyword.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "").replaceFirst("^x", "");
        if (distance(letters, "gdprsensitive") <= 3
                || distance(letters, "sensitive") <= 2
                || letters.matches("gdpr|sensitivegdpr")) {
            return SENSITIVE;
        }
        return distance(letters, "blindindex") <= 2 ? BLIND_INDEX : null;
    }

    private static int distance(String one, String other) {
        int[] row = IntStream.rangeClosed(0, other.length()).toArray();
        for (int i = 1; i <= one.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 1; j < row.length; j++) {
                int swap = diagonal + (one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(swap, 1 + Math.min(row[j], row[j - 1]));
            }
        }
        return row[other.length()];
    }
}
