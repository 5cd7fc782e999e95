package dev.waybill.internal.sealing;

import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a stored payload has envelopes, and where its type's marks fall. */
public record Layout(Finding envelopes, Finding marks) {

    /** Nearly always each envelope is a marked value, and then one walk finds both. */
    public static Layout of(byte[] payload, @Nullable SensitiveFields fields) {
        Finding marks = marksIn(payload, fields);
        List<PayloadValue> sealed = marks.spans().stream()
                .filter(value -> SealedValues.envelopeAt(payload, value).isPresent())
                .toList();
        boolean all = sealed.size() == SealedValues.atMost(payload);
        return new Layout(all ? new Finding(sealed, marks.pastLimit()) : SealedValues.find(payload), marks);
    }

    static Finding marksIn(byte[] payload, @Nullable SensitiveFields fields) {
        return fields == null
                ? Finding.NOTHING
                : fields.find(payload).map(SensitiveFields.Found::marks).orElse(Finding.NOTHING);
    }

    /** The strings, numbers and truth values in some JSON that stands at a pointer. */
    public static List<PayloadValue> scalarsIn(byte[] json, String pointer) {
        List<PayloadValue> parts = new ArrayList<>();
        JsonWalk.everyValue(json, (place, start, end) -> {
            if (json[start] != '{' && json[start] != '[' && json[start] != 'n') {
                parts.add(new PayloadValue(pointer + place.pointer(), start, end));
            }
        });
        return parts;
    }

    public boolean pastLimit() {
        return envelopes.pastLimit() || marks.pastLimit();
    }

    /** The envelopes and the marked values that lie in no other, in order. */
    public List<PayloadValue> outermost() {
        List<PayloadValue> values = new ArrayList<>(envelopes.spans());
        values.addAll(marks.spans());
        values.sort(Comparator.comparingInt(PayloadValue::start));
        List<PayloadValue> apart = new ArrayList<>();
        int end = 0;
        for (PayloadValue value : values) {
            if (value.start() >= end) {
                apart.add(value);
                end = value.end();
            }
        }
        return apart;
    }

    /** The same, but a marked value whose parts are sealed one by one is replaced by those, which may be several people's. */
    public List<PayloadValue> pieces() {
        List<PayloadValue> sealed = envelopes.spans();
        List<PayloadValue> pieces = new ArrayList<>();
        int next = 0;
        for (PayloadValue value : outermost()) {
            int first = next;
            while (next < sealed.size() && sealed.get(next).end() <= value.end()) {
                next++;
            }
            pieces.addAll(first == next ? List.of(value) : sealed.subList(first, next));
        }
        return pieces;
    }

    public Pointers marked() {
        return Pointers.of(marks);
    }
}
