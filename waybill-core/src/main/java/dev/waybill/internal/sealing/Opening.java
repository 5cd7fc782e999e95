package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.waybill.SealException;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.spi.EventName;
import dev.waybill.spi.PayloadValue;
import dev.waybill.spi.SealedValues;
import dev.waybill.spi.Sealer;
import dev.waybill.spi.SensitiveFields;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens and validates one stored event. It goes by the envelopes that are there, so that marks may change while events
 * are stored. Where no mark is, one that does not open is somebody's text, and stays.
 */
record Opening(Protection protection, StoredEvent event) {

    private static final byte[] NULL = "null".getBytes(UTF_8);
    private static final Pattern LOOKS_SEALED = Pattern.compile("\"\\$sealed:");

    /** Returns the payload as it was published, with null for what was erased, and adds the sensitive values to a list. */
    byte[] open(List<byte[]> seen) {
        byte[] payload = event.payload();
        List<PayloadValue> envelopes = SealedValues.find(payload);
        SensitiveFields fields = fields(!envelopes.isEmpty());
        Set<String> unseen = new HashSet<>();
        if (envelopes.size() == 1 && envelopes.get(0).pointer().isEmpty() && fields != null) {
            payload = openOne(payload, envelopes.get(0));
            seen.add(payload);
            envelopes = SealedValues.find(payload);
        }
        byte[] opened = openAll(payload, envelopes, fields, unseen, seen);
        protection.validation.problem(event.type(), opened, unseen, fields).ifPresent(problem -> {
            throw new InvalidPayload(problem);
        });
        return opened;
    }

    Optional<String> problemWhileSealed() {
        if (!protection.validation.covers(event.type())) {
            return Optional.empty();
        }
        SensitiveFields fields = fields(false);
        Set<String> unseen = new HashSet<>();
        if (fields != null) {
            Stream.concat(
                            SealedValues.find(event.payload()).stream(),
                            SealedValues.findErased(event.payload()).stream())
                    .forEach(value -> unseen.add(value.pointer()));
            if (unseen.contains("")) {
                return Optional.of(
                        "This " + event.type() + " event broke its schema when it came in, and is sealed whole.");
            }
            unseen.retainAll(marked(event.payload(), fields).stream()
                    .map(PayloadValue::pointer)
                    .collect(toUnmodifiableSet()));
        }
        return protection.validation.problem(event.type(), event.payload(), unseen, fields);
    }

    private @Nullable SensitiveFields fields(boolean hasEnvelopes) {
        SensitiveFields known = protection.types.view().byType().get(event.type());
        if (known != null || !hasEnvelopes || event.incoming()) {
            return known;
        }
        // Another node may have begun to seal this type.
        if (!protection.types.refresh()) {
            throw new SealException("The payload looks sealed, and the database did not say in time whether it is.");
        }
        return protection.types.view().byType().get(event.type());
    }

    private byte[] openAll(
            byte[] payload,
            List<PayloadValue> envelopes,
            @Nullable SensitiveFields fields,
            Set<String> erased,
            List<byte[]> seen) {
        if (fields == null && (envelopes.isEmpty() || protection.sealer == null)) {
            return payload;
        }
        List<PayloadValue> marked = fields == null ? List.of() : marked(payload, fields);
        List<PayloadValue> all = new ArrayList<>(envelopes);
        for (PayloadValue value : marked) {
            byte[] json = value.in(payload);
            if (SealedValues.isErased(payload, value)) {
                erased.add(value.pointer());
                all.add(value);
            } else if (SealedValues.envelopeAt(payload, value).isEmpty()) {
                if (LOOKS_SEALED.matcher(new String(json, UTF_8)).lookingAt()) {
                    throw cannotOpen(
                            value, "It is no envelope of version 1: it was damaged, or a later release wrote it.");
                }
                // It was stored before it was marked.
                seen.add(json);
            }
        }
        all.sort(Comparator.comparingInt(PayloadValue::start));
        return PayloadValue.replace(payload, all, value -> {
            if (SealedValues.isErased(payload, value)) {
                return NULL;
            }
            try {
                byte[] json = openOne(payload, value);
                seen.add(json);
                return json;
            } catch (SealException e) {
                if (fields == null ? event.incoming() : isWithin(value, marked)) {
                    throw e;
                }
                return value.in(payload);
            }
        });
    }

    private static List<PayloadValue> marked(byte[] payload, SensitiveFields fields) {
        return fields.find(payload).map(SensitiveFields.Found::values).orElse(List.of());
    }

    private static boolean isWithin(PayloadValue value, List<PayloadValue> marked) {
        return marked.stream().anyMatch(outer -> outer.start() <= value.start() && value.end() <= outer.end());
    }

    private byte[] openOne(byte[] payload, PayloadValue value) {
        String envelope = SealedValues.envelopeAt(payload, value).orElseThrow();
        Sealer sealer = protection.sealer;
        if (sealer == null) {
            throw cannotOpen(
                    value,
                    "It needs the key " + SealedValues.keyId(envelope).orElseThrow()
                            + ", and this node has no keyring.");
        }
        try {
            return sealer.open(
                    envelope, new EventName(event.source(), event.id(), event.type()).context(value.pointer()));
        } catch (SealException e) {
            throw cannotOpen(value, String.valueOf(e.getMessage()));
        }
    }

    private static SealException cannotOpen(PayloadValue value, String why) {
        return new SealException("The sealed value at " + Text.quote(value.pointer()) + " cannot be opened. " + why);
    }
}
