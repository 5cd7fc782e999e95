package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SealException;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.spi.EventName;
import dev.waybill.spi.PayloadValue;
import dev.waybill.spi.SealedValues;
import dev.waybill.spi.Sealer;
import dev.waybill.spi.SensitiveFields;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Seals the sensitive values of one event. */
record Sealing(
        OutgoingEvent event,
        SensitiveFields fields,
        long revision,
        @Nullable Sealer sealer) {

    private static final byte[] NULL = "null".getBytes(UTF_8);

    SensitiveFields.Found find() {
        return fields.find(event.payload())
                .orElseThrow(() -> new IllegalArgumentException("The payload of this " + event.type()
                        + " event is not JSON in UTF-8, so its sensitive fields cannot be sealed."));
    }

    /** For the application's own values, in which text that looks like an envelope is text. */
    OutgoingEvent sealAll(SensitiveFields.Found found) {
        if (sealer == null) {
            return sealRest();
        }
        requireKeyApart(found.values());
        return event.sealed(
                SealedValues.seal(name(), event.payload(), found.values(), sealer),
                revision,
                entries(event.payload(), found, sealer));
    }

    /** For a payload that may have been sealed before, here or by its sender. */
    OutgoingEvent sealRest() {
        byte[] payload = event.payload();
        List<PayloadValue> clear = find().values().stream()
                .filter(value -> SealedValues.envelopeAt(payload, value).isEmpty()
                        && !SealedValues.isErased(payload, value)
                        && !Arrays.equals(value.in(payload), NULL))
                .toList();
        if (sealer == null) {
            if (!clear.isEmpty()) {
                throw new NoKeys(event.type());
            }
            return event.sealed(payload, revision, List.of());
        }
        requireKeyApart(clear);
        return event.sealed(SealedValues.seal(name(), payload, clear, sealer), revision, entries(sealer));
    }

    /** In a payload that breaks its schema, personal data can be anywhere. */
    OutgoingEvent sealWhole() {
        if (sealer == null) {
            throw new NoKeys(event.type());
        }
        List<PayloadValue> whole = List.of(new PayloadValue("", 0, event.payload().length));
        return event.sealed(
                SealedValues.seal(name(), event.payload(), whole, sealer),
                revision,
                sealRest().indexEntries());
    }

    /** The payload with every envelope opened that can be. */
    private byte[] opened(Sealer keys) {
        byte[] payload = event.payload();
        return PayloadValue.replace(payload, SealedValues.find(payload), value -> {
            try {
                return keys.open(
                        SealedValues.envelopeAt(payload, value).orElseThrow(), name().context(value.pointer()));
            } catch (SealException notYet) {
                // Its delivery says which key is missing.
                return value.in(payload);
            }
        });
    }

    private List<String> entries(Sealer keys) {
        byte[] opened = opened(keys);
        return fields.find(opened).map(found -> entries(opened, found, keys)).orElse(List.of());
    }

    private static List<String> entries(byte[] payload, SensitiveFields.Found found, Sealer keys) {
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

    private void requireKeyApart(List<PayloadValue> sensitive) {
        KeyCheck.leak(event.key(), event.payload(), sensitive).ifPresent(value -> {
            throw new SensitiveKey(event.type(), value.pointer(), Objects.requireNonNull(event.key()));
        });
    }

    private EventName name() {
        return new EventName(event.source(), event.id(), event.type());
    }
}
