package dev.waybill.internal.sealing;

import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.Json;
import dev.waybill.internal.event.TypeVersion;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.spi.PayloadRules;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says how a payload breaks its schema, without quoting what is sensitive. */
record Validation(@Nullable PayloadRules rules) {

    private static final int MAX_NAMED = 5;

    boolean covers(String type, @Nullable String headers) {
        return rules != null && rules.covers(schemaOf(rules, type, TypeVersion.in(headers)));
    }

    List<SensitiveFields.Rule> outline(String type, int version) {
        return rules == null ? List.of() : rules.outline(schemaOf(rules, type, version));
    }

    /** The problem as a sentence. The headers say which version of its type the payload has. */
    Optional<String> problem(
            String type,
            @Nullable String headers,
            byte[] payload,
            Set<String> unseen,
            @Nullable SensitiveFields fields) {
        if (rules == null) {
            return Optional.empty();
        }
        List<PayloadRules.Violation> violations =
                rules.violations(schemaOf(rules, type, TypeVersion.in(headers)), payload, unseen);
        if (violations.isEmpty()) {
            return Optional.empty();
        }
        String subject = "The payload of this " + type + " event ";
        Optional<String> notJson = Json.problem(payload);
        if (notJson.isPresent()) {
            return Optional.of(subject + notJson.get() + ", and its type has a schema.");
        }
        Pointers sensitive = Pointers.of(Layout.marksIn(payload, fields));
        List<String> named = violations.stream()
                .map(violation -> where(violation.pointer(), sensitive) + " " + violation.rule())
                .distinct()
                .limit(MAX_NAMED + 1)
                .toList();
        return Optional.of(subject + "breaks its schema: "
                + String.join("; ", named.subList(0, Math.min(MAX_NAMED, named.size())))
                + (named.size() > MAX_NAMED ? "; and more." : "."));
    }

    /** A version's own schema, or else the one for all others. */
    private static String schemaOf(PayloadRules rules, String type, int version) {
        String own = TypeVersion.name(type, version);
        return rules.covers(own) ? own : type;
    }

    /** The names inside a sensitive value are part of it. */
    private static String where(String pointer, Pointers sensitive) {
        return sensitive
                .around(pointer)
                .map(outer -> "a value in " + Text.quote(outer))
                .orElse(pointer.isEmpty() ? "it" : Text.quote(pointer));
    }
}
