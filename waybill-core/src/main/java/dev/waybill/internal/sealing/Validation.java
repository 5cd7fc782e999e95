package dev.waybill.internal.sealing;

import dev.waybill.internal.check.Text;
import dev.waybill.internal.event.Json;
import dev.waybill.spi.PayloadRules;
import dev.waybill.spi.SensitiveFields;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says how a payload breaks its schema, without quoting what is sensitive. */
record Validation(@Nullable PayloadRules rules) {

    private static final int MAX_NAMED = 5;

    boolean covers(String type) {
        return rules != null && rules.covers(type);
    }

    /** The problem as a sentence. */
    Optional<String> problem(String type, byte[] payload, Set<String> unseen, @Nullable SensitiveFields fields) {
        if (rules == null || !rules.covers(type)) {
            return Optional.empty();
        }
        List<PayloadRules.Violation> violations = rules.violations(type, payload, unseen);
        if (violations.isEmpty()) {
            return Optional.empty();
        }
        String subject = "The payload of this " + type + " event ";
        Optional<String> notJson = Json.problem(payload);
        if (notJson.isPresent()) {
            return Optional.of(subject + notJson.get() + ", and its type has a schema.");
        }
        Pointers sensitive = Pointers.of(Layout.marksIn(payload, fields));
        List<String> all = violations.stream()
                .map(violation -> where(violation.pointer(), sensitive) + " " + violation.rule())
                .distinct()
                .toList();
        return Optional.of(subject + "breaks its schema: "
                + String.join("; ", all.subList(0, Math.min(MAX_NAMED, all.size())))
                + (all.size() > MAX_NAMED ? "; and " + (all.size() - MAX_NAMED) + " more." : "."));
    }

    /** The names inside a sensitive value are part of it. */
    private static String where(String pointer, Pointers sensitive) {
        return sensitive
                .around(pointer)
                .map(outer -> "a value in " + Text.quote(outer))
                .orElse(pointer.isEmpty() ? "it" : Text.quote(pointer));
    }
}
