package dev.waybill.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.fields.PayloadValue;
import java.util.List;
import java.util.Set;

/** Shorthand for schemas: single quotes stand for double ones, and {@code MARK} for the marker. */
final class Shorthand {

    static final String TYPE = "a.b";

    private Shorthand() {}

    static String json(String text) {
        return text.replace("MARK", "'x-gdpr-sensitive':true").replace('\'', '"');
    }

    static Schemas schemas(String schema) {
        return Schemas.builder().schema(TYPE, json(schema)).build();
    }

    static List<String> sensitive(Schemas schemas, String payload) {
        return schemas.sensitiveFields().get(TYPE).find(json(payload).getBytes(UTF_8)).orElseThrow().values().stream()
                .map(PayloadValue::pointer)
                .toList();
    }

    static List<String> violations(Schemas schemas, String payload, String... unseen) {
        return schemas.violations(TYPE, json(payload).getBytes(UTF_8), Set.of(unseen)).stream()
                .map(violation -> violation.pointer() + " " + violation.rule())
                .toList();
    }
}
