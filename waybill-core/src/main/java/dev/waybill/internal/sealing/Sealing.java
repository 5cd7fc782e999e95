package dev.waybill.internal.sealing;

import dev.waybill.internal.check.Names;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.fields.Subjects;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.subjects.SubjectId;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Seals the sensitive values of one event. */
record Sealing(
        OutgoingEvent event,
        SensitiveFields fields,
        long revision,
        @Nullable Keys keys) {

    /** The quotes, the prefix, the shortest key id, and a nonce and a tag in Base64. */
    private static final int ENVELOPE_BYTES = 2 + SealedValues.PREFIX.length() + 2 + 37;

    /** Refuses a payload that could not fit once it is sealed, before any memory or time is spent on its values. */
    void requireRoom(int maxBytes) {
        byte[] payload = event.payload();
        // A value and its comma take two bytes.
        if (keys == null || payload.length * (1L + ENVELOPE_BYTES / 2) <= maxBytes) {
            return;
        }
        long[] least = {payload.length};
        fields.forEach(payload, value -> least[0] += !event.incoming() || isClear(payload, value) ? ENVELOPE_BYTES : 0);
        if (least[0] > maxBytes) {
            throw new IllegalArgumentException("Sealed, the payload of this " + event.type() + " event takes at least "
                    + least[0] + " bytes and the limit is " + maxBytes + ". Mark what holds the values in place of each"
                    + " one, or raise maxPayloadBytes.");
        }
    }

    SensitiveFields.Found find() {
        return fields.find(event.payload())
                .orElseThrow(() -> new IllegalArgumentException("The payload of this " + event.type()
                        + " event is not JSON in UTF-8, so its sensitive fields cannot be sealed."));
    }

    /** For the application's own values, in which text that looks like an envelope is text. */
    OutgoingEvent sealAll(SensitiveFields.Found found) {
        if (keys == null) {
            return sealRest();
        }
        requireKeyApart(found.values());
        byte[] payload = event.payload();
        Subjects subjects = fields.subjectsIn(payload);
        List<PayloadValue> values = new ArrayList<>();
        for (PayloadValue value : found.values()) {
            if (subjects.anyInside(value.pointer())) {
                Layout.scalarsIn(value.in(payload), value.pointer())
                        .forEach(part -> values.add(new PayloadValue(
                                part.pointer(), value.start() + part.start(), value.start() + part.end())));
            } else {
                values.add(value);
            }
        }
        return event.sealed(
                SealedValues.seal(event.name(), payload, values, sealer(subjects::of, keys)),
                revision,
                IndexEntries.of(payload, found, event.mark(), keys.keyring()));
    }

    /** For a payload that may have been sealed before, here or by its sender, perhaps by narrower marks. */
    OutgoingEvent sealRest() {
        return sealRest(fields);
    }

    /** The key may be among the values that are sealed only to be safe, and not among those that are marked. */
    OutgoingEvent sealRest(@Nullable SensitiveFields marked) {
        byte[] payload = event.payload();
        List<PayloadValue> clear = clearAmong(find().values());
        if (keys == null) {
            if (!clear.isEmpty()) {
                throw new NoKeys(event.type());
            }
            return event.sealed(payload, revision, List.of());
        }
        requireKeyApart(
                fields.equals(marked)
                        ? clear
                        : clearAmong(Layout.marksIn(payload, marked).values()));
        byte[] opened = opened(payload, "", envelope -> true);
        Subjects subjects = fields.subjectsIn(opened);
        SealedValues.ValueSealer sealer = sealer(subjects::of, keys);
        return event.sealed(
                PayloadValue.replace(
                        payload, clear, value -> sealAround(value, subjects.anyInside(value.pointer()), sealer)),
                revision,
                entries(opened, keys));
    }

    /** In a payload that breaks its schema, personal data can be anywhere. It is one subject's only if it names no other. */
    OutgoingEvent sealWhole(@Nullable SensitiveFields marked) {
        if (keys == null) {
            throw new NoKeys(event.type());
        }
        // It throws unless the payload is JSON.
        find();
        requireKeyApart(Layout.marksIn(event.payload(), marked).values());
        byte[] opened = opened(event.payload(), "", envelope -> true);
        String subject = onlySubjectIn(opened);
        PayloadValue whole = new PayloadValue("", 0, event.payload().length);
        return event.sealed(
                sealAround(whole, false, sealer(pointer -> subject, keys)), revision, entries(opened, keys));
    }

    private @Nullable String onlySubjectIn(byte[] clear) {
        try {
            List<String> all = fields.subjectsIn(clear).all();
            return all.size() == 1 ? Names.identifier("subject", all.get(0)) : null;
        } catch (IllegalArgumentException unclear) {
            return null;
        }
    }

    /** Seals each value with the key of the subject that its pointer leads to, or else with the keyring's. */
    private SealedValues.ValueSealer sealer(Function<String, @Nullable String> subjectAt, Keys all) {
        return (value, json, context) -> {
            String id = subjectAt.apply(value.pointer());
            return all.seal(id == null ? null : new SubjectId(event.mark().name(), id), json, context);
        };
    }

    private List<PayloadValue> clearAmong(List<PayloadValue> values) {
        return values.stream().filter(value -> isClear(event.payload(), value)).toList();
    }

    static boolean isClear(byte[] payload, PayloadValue value) {
        return SealedValues.envelopeAt(payload, value).isEmpty() && !Blanks.isBlank(payload, value);
    }

    /**
     * An envelope inside another could not be told from text, and would hide which key it needs. So those inside a value
     * are opened first. If one cannot be, it stays, and the strings and numbers around it are sealed one by one. A
     * subject's always stays, since under another key it would outlast the subject's erasure.
     */
    private byte[] sealAround(PayloadValue outer, boolean ofSeveral, SealedValues.ValueSealer sealer) {
        byte[] json = opened(
                outer.in(event.payload()), outer.pointer(), envelope -> envelope.startsWith(SealedValues.PREFIX));
        List<PayloadValue> parts = ofSeveral || !SealedValues.find(json).spans().isEmpty()
                ? Layout.scalarsIn(json, outer.pointer()).stream()
                        .filter(part -> isClear(json, part))
                        .toList()
                : List.of(new PayloadValue(outer.pointer(), 0, json.length));
        return SealedValues.seal(event.name(), json, parts, sealer);
    }

    /** The JSON at a pointer, with each chosen envelope opened that can be. Its delivery says which key is missing. */
    private byte[] opened(byte[] payload, String pointer, Predicate<String> chosen) {
        List<PayloadValue> envelopes = SealedValues.find(payload).values().stream()
                .filter(value ->
                        SealedValues.envelopeAt(payload, value).filter(chosen).isPresent())
                .map(value -> new PayloadValue(pointer + value.pointer(), value.start(), value.end()))
                .toList();
        return new Opener(keys, event.name()).open(payload, envelopes, json -> {}, (value, envelope, why) -> {});
    }

    private List<String> entries(byte[] opened, Keys all) {
        return fields.find(opened)
                .map(found -> IndexEntries.of(opened, found, event.mark(), all.keyring()))
                .orElse(List.of());
    }

    private void requireKeyApart(List<PayloadValue> sensitive) {
        KeyCheck.leak(event.plainKey(), event.payload(), sensitive).ifPresent(value -> {
            throw new SensitiveKey(event.type(), value.pointer(), Objects.requireNonNull(event.plainKey()));
        });
    }
}
