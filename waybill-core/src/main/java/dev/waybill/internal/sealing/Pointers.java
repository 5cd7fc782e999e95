package dev.waybill.internal.sealing;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.PayloadValue;
import java.util.Optional;
import java.util.Set;

/** The places of a payload's marked values. */
public record Pointers(Set<String> all) {

    static Pointers of(Finding marks) {
        return new Pointers(marks.values().stream().map(PayloadValue::pointer).collect(toUnmodifiableSet()));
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
