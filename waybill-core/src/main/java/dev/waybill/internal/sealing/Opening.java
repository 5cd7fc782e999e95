package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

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
        SensitiveFields fields = fields();
        if (envelopes.size() == 1 && envelopes.get(0).pointer().isEmpty() && fields != null) {
            payload = openOne(payload, envelopes.get(0));
            seen.add(payload);
            envelopes = List.of();
        }
        Set<String> erased = new HashSet<>();
        byte[] opened = fields == null && envelopes.isEmpty() ? payload : openAll(payload, envelopes, erased, seen);
        protection.validation.problem(event.type(), opened, erased, fields).ifPresent(problem -> {
            throw new InvalidPayload(problem);
        });
        return opened;
    }

    Optional<String> problemWhileSealed() {
        if (!protection.validation.covers(event.type())) {
            return Optional.empty();
        }
        byte[] payload = event.payload();
        Set<String> unseen = new HashSet<>();
        if (fields() != null || wasUnmarked()) {
            Pointers marked = Pointers.marked(payload, fields());
            Stream.concat(SealedValues.find(payload).stream(), SealedValues.findErased(payload).stream())
                    .map(PayloadValue::pointer)
                    .filter(pointer -> wasUnmarked() || event.incoming() || marked.cover(pointer))
                    .forEach(unseen::add);
        }
        return unseen.contains("")
                ? Optional.of("This " + event.type() + " event broke its schema when it came in, and is sealed whole.")
                : protection.validation.problem(event.type(), payload, unseen, fields());
    }

    boolean hasUnexpectedEnvelope() {
        List<PayloadValue> envelopes = SealedValues.find(event.payload());
        if (envelopes.isEmpty() || fields() == null) {
            return !envelopes.isEmpty();
        }
        Pointers marked = Pointers.marked(event.payload(), fields());
        return !envelopes.stream().map(PayloadValue::pointer).allMatch(marked::cover);
    }

    private @Nullable SensitiveFields fields() {
        return protection.types.view().byType().get(event.type());
    }

    private boolean wasUnmarked() {
        return protection.types.view().unmarked().contains(event.type());
    }

    private byte[] openAll(byte[] payload, List<PayloadValue> envelopes, Set<String> erased, List<byte[]> seen) {
        SensitiveFields fields = fields();
        Pointers marked = Pointers.marked(payload, fields);
        // With keys and no marks, a node takes the sender's word for what is sealed.
        boolean anywhere = wasUnmarked() || (fields == null && event.incoming() && protection.sealer != null);
        List<PayloadValue> all = new ArrayList<>(envelopes);
        for (PayloadValue value : Pointers.values(payload, fields)) {
            if (SealedValues.envelopeAt(payload, value).isEmpty() && !SealedValues.isErased(payload, value)) {
                byte[] json = value.in(payload);
                if (LOOKS_SEALED.matcher(new String(json, UTF_8)).lookingAt()) {
                    throw cannotOpen(
                            value, "It is no envelope of version 1: it was damaged, or a later release wrote it.");
                }
                // It was stored before it was marked.
                seen.add(json);
            }
        }
        for (PayloadValue value : SealedValues.findErased(payload)) {
            if (anywhere || (fields != null && marked.cover(value.pointer()))) {
                erased.add(value.pointer());
                all.add(value);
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
                if (anywhere || (fields != null && marked.cover(value.pointer()))) {
                    throw e;
                }
                return value.in(payload);
            }
        });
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
