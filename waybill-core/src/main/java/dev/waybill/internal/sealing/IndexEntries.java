package dev.waybill.internal.sealing;

import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.spi.Sealer;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The blind index's entries for a payload in the clear. */
public final class IndexEntries {

    private IndexEntries() {}

    public static List<String> of(byte[] payload, SensitiveFields.Found found, Sealer keys) {
        Set<String> entries = new TreeSet<>();
        for (SensitiveFields.Indexed each : found.indexed()) {
            String text =
                    JsonWalk.scalar(payload, each.value().start(), each.value().end());
            // An empty value is nobody's in particular.
            if (text != null
                    && !text.isBlank()
                    && !text.equals(SealedValues.ERASED)
                    && SealedValues.keyId(text).isEmpty()) {
                entries.add(keys.index(each.field(), text));
            }
        }
        return List.copyOf(entries);
    }
}
