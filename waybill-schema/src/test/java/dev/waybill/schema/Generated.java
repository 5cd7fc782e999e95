package dev.waybill.schema;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * A random schema with a document that passes it, written with odd spacing and escapes.
 *
 * @param template the document with {@code "?"} in place of each sensitive value
 */
record Generated(String schema, String document, String template) {

    private static final List<String> SCALARS = List.of(
            "null",
            "true",
            "false",
            "0",
            "-0",
            "10.50",
            "1E+2",
            "9223372036854775807",
            "0.123456789012345678901234567890",
            "\"\"",
            "\"Zoë 😀\"",
            "\"\\u0000\\\"\\\\\"",
            "\"\\ud83d\"",
            "\"$erased\"",
            "\"$sealed:1:\"",
            "\"$sealed:1:7:" + "A".repeat(40) + "\"",
            "{}",
            "[ ]",
            "{ \"k\" :[1 ,{\"\":null}]}");
    private static final List<String> NAMES =
            List.of("a", "b/c", "d~0", "é", "", "0", "\\u0078", "$ref", "items", "q\\\"");
    private static final List<String> SPACES = List.of("", "", " ", "\n\t", "\r\n");

    static Generated from(Random random) {
        List<String> definitions = new ArrayList<>();
        Generated root = object(random, 4, definitions);
        String defs = IntStream.range(0, definitions.size())
                .mapToObj(i -> "\"d" + i + "\":" + definitions.get(i))
                .collect(joining(","));
        String mark = random.nextInt(10) == 0 ? "\uFEFF" : "";
        return new Generated(
                "{\"allOf\":[" + root.schema + "],\"$defs\":{" + defs + "}}",
                mark + root.document + "\n",
                mark + root.template + "\n");
    }

    private static Generated value(Random random, int depth, List<String> definitions) {
        Generated plain =
                depth == 0 || random.nextInt(3) == 0 ? scalar(random) : composite(random, depth - 1, definitions);
        Generated value = random.nextInt(3) > 0
                ? plain
                : new Generated(
                        "{\"x-gdpr-sensitive\":true,\"allOf\":[" + plain.schema + "]}", plain.document, "\"?\"");
        String schema = switch (random.nextInt(6)) {
            case 0 -> "{\"$ref\":\"#/$defs/d" + define(definitions, value.schema) + "\"}";
            case 1 -> "{\"oneOf\":[false," + value.schema + "]}";
            case 2 -> "{\"anyOf\":[" + value.schema + ",{\"const\":\"never\"}]}";
            default -> value.schema;
        };
        String before = pick(random, SPACES);
        String after = pick(random, SPACES);
        return new Generated(schema, before + value.document + after, before + value.template + after);
    }

    private static int define(List<String> definitions, String schema) {
        definitions.add(schema);
        return definitions.size() - 1;
    }

    private static Generated scalar(Random random) {
        String json = pick(random, SCALARS);
        String type = switch (json.charAt(0)) {
            case 'n' -> "null";
            case 't', 'f' -> "boolean";
            case '"' -> "string";
            case '{' -> "object";
            case '[' -> "array";
            default -> "number";
        };
        return new Generated("{\"type\":\"" + type + "\"}", json, json);
    }

    private static Generated composite(Random random, int depth, List<String> definitions) {
        int kind = random.nextInt(4);
        if (kind == 0) {
            return object(random, depth, definitions);
        }
        Generated one = value(random, depth, definitions);
        Generated other = kind == 3 ? value(random, depth, definitions) : one;
        String form = kind == 1 ? "{\"m\":%s,\"n\":%s}" : "[%s,%s]";
        String schema = switch (kind) {
            case 1 -> "{\"type\":\"object\",\"additionalProperties\":" + one.schema + "}";
            case 2 -> "{\"type\":\"array\",\"items\":" + one.schema + "}";
            default -> "{\"prefixItems\":[" + one.schema + "],\"items\":" + other.schema + "}";
        };
        return new Generated(
                schema, form.formatted(one.document, other.document), form.formatted(one.template, other.template));
    }

    private static Generated object(Random random, int depth, List<String> definitions) {
        List<String> names = new ArrayList<>(NAMES);
        Collections.shuffle(names, random);
        StringJoiner schema = new StringJoiner(",", "{\"type\":\"object\",\"properties\":{", "}}");
        StringJoiner document = new StringJoiner(",", "{", "}");
        StringJoiner template = new StringJoiner(",", "{", "}");
        for (String name : names.subList(0, 1 + random.nextInt(4))) {
            Generated member = value(random, depth, definitions);
            schema.add('"' + name + "\":" + member.schema);
            document.add('"' + name + "\":" + member.document);
            template.add('"' + name + "\":" + member.template);
        }
        return new Generated(schema.toString(), document.toString(), template.toString());
    }

    private static String pick(Random random, List<String> all) {
        return all.get(random.nextInt(all.size()));
    }
}
