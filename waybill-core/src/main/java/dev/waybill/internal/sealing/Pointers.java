package dev.waybill.internal.sealing;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.waybill.spi.PayloadValue;
import dev.waybill.spi.SensitiveFields;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The places of a payload's marked values. */
public record Pointers(Set<String> all) {

    public static Pointers marked(byte[] payload, @Nullable SensitiveFields fields) {
        return new Pointers(
                values(payload, fields).stream().map(PayloadValue::pointer).collect(toUnmodifiableSet()));
    }

    static List<PayloadValue> values(byte[] payload, @Nullable SensitiveFields fields) {
        return fields == null
                ? List.of()
                : fields.find(payload).map(SensitiveFields.Found::values).orElse(List.of());
    }

    /** Whether the value is marked, lies in one that is, or is a payload that was sealed whole. */
    public boolean cover(String pointer) {
        return pointer.isEmpty() || all.contains(pointer) || around(pointer).isPresent();
    }

    Optional<String> around(String pointer) {
        for (int end = pointer.lastIndexOf('/'); end >= 0; end = pointer.lastIndexOf('/', end - 1)) {
            if (all.contains(pointer.substring(0, end))) {
                return Optional.of(pointer.substring(0, end));
            }
        }
        return Optional.empty();
    }
}
