package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.SealException;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subjects.Keys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Opens and validates one stored event. It goes by the envelopes that are there, so that marks may change while events
 * are stored. Where no mark is, one that does not open is somebody's text, and stays.
 */
record Opening(Protection protection, StoredEvent event) {

    private static final Pattern LOOKS_SEALED = Pattern.compile("\"\\$sealed:");

    /** Returns the payload as it was published, with null for what was erased, and adds the sensitive values to a list. */
    byte[] open(List<byte[]> seen, Keys.Held held) {
        byte[] payload = event.payload();
        SensitiveFields fields = fields();
        Set<String> erased = Set.of();
        if (fields != null || SealedValues.mayBeIn(payload)) {
            erased = new HashSet<>();
            payload = openAll(new Opener(protection.keys(held), event.name()), fields, erased, seen);
        }
        Optional<String> problem =
                protection.validation.problem(event.type(), event.headers(), payload, erased, fields);
        if (problem.isPresent()) {
            throw new InvalidPayload(problem.get());
        }
        return payload;
    }

    Optional<String> problemWhileSealed() {
        if (!protection.validation.covers(event.type(), event.headers())) {
            return Optional.empty();
        }
        byte[] payload = event.payload();
        SensitiveFields fields = fields();
        Set<String> unseen = new HashSet<>();
        if (fields != null || wasUnmarked()) {
            Layout layout = Layout.of(payload, fields);
            Finding erased = SealedValues.findErased(payload);
            if (layout.pastLimit() || erased.pastLimit()) {
                return Optional.of(Finding.PAST_LIMIT);
            }
            Pointers marked = layout.marked();
            Stream.concat(layout.envelopes().values().stream(), erased.values().stream())
                    .map(PayloadValue::pointer)
                    .filter(pointer -> wasUnmarked() || event.incoming() || marked.cover(pointer))
                    .forEach(unseen::add);
        }
        return unseen.contains("")
                ? Optional.of("This " + event.type()
                        + " event did not fit its schema or its marks when it came in, and is sealed whole.")
                : protection.validation.problem(event.type(), event.headers(), payload, unseen, fields);
    }

    /** Whether a value is sealed or erased where no mark is. False past the limit, where its own delivery fails. */
    boolean hasUnexpectedValue() {
        if (!SealedValues.mayBeIn(event.payload())) {
            return false;
        }
        SensitiveFields fields = fields();
        Layout layout = Layout.of(event.payload(), fields);
        Finding erased = SealedValues.findErased(event.payload());
        if (layout.pastLimit() || erased.pastLimit()) {
            return false;
        }
        Pointers marked = layout.marked();
        return Stream.concat(layout.envelopes().values().stream(), erased.values().stream())
                .anyMatch(value -> fields == null || !marked.cover(value.pointer()));
    }

    private @Nullable SensitiveFields fields() {
        return protection.types.view().of(event.type(), event.incoming());
    }

    private boolean wasUnmarked() {
        return protection.types.view().unmarked().contains(event.type());
    }

    private byte[] openAll(Opener opener, @Nullable SensitiveFields fields, Set<String> erased, List<byte[]> seen) {
        byte[] payload = event.payload();
        Layout layout = Layout.of(payload, fields);
        List<PayloadValue> envelopes = layout.envelopes().values();
        if (fields == null && envelopes.isEmpty() && !isSensitiveAnywhere()) {
            return payload;
        }
        if (fields != null
                && envelopes.size() == 1
                && envelopes.get(0).pointer().isEmpty()) {
            payload = opener.open(payload, envelopes, seen::add, (value, envelope, why) -> {
                throw cannotOpen(value, why.getMessage());
            });
            layout = new Layout(Finding.NOTHING, Layout.marksIn(payload, fields));
        }
        noteClearValues(payload, layout.marks().values(), seen);
        Predicate<String> sensitive = sensitivePlaces(fields, layout);
        List<PayloadValue> all = new ArrayList<>(layout.envelopes().values());
        SealedValues.findErased(payload).values().stream()
                .filter(value -> sensitive.test(value.pointer()))
                .forEach(all::add);
        all.sort(Comparator.comparingInt(PayloadValue::start));
        return opener.open(payload, all, seen::add, new Opener.Shut() {
            @Override
            public void found(PayloadValue value, String envelope, SealException why) {
                if (sensitive.test(value.pointer())) {
                    throw cannotOpen(value, why.getMessage());
                }
            }

            @Override
            public void erased(PayloadValue value) {
                erased.add(value.pointer());
            }
        });
    }

    private Predicate<String> sensitivePlaces(@Nullable SensitiveFields fields, Layout layout) {
        boolean anywhere = isSensitiveAnywhere();
        return anywhere || fields == null ? pointer -> anywhere : layout.marked()::cover;
    }

    /** With keys and no marks, a node takes the sender's word for what is sealed or erased. */
    private boolean isSensitiveAnywhere() {
        return wasUnmarked()
                || (event.incoming()
                        && protection.sealer != null
                        && protection.types.view().of(event.type(), false) == null);
    }

    /** They were stored before they were marked. */
    private static void noteClearValues(byte[] payload, List<PayloadValue> marked, List<byte[]> seen) {
        for (PayloadValue value : marked) {
            if (SealedValues.envelopeAt(payload, value).isEmpty() && !SealedValues.isErased(payload, value)) {
                byte[] json = value.in(payload);
                if (LOOKS_SEALED.matcher(new String(json, UTF_8)).lookingAt()) {
                    throw cannotOpen(
                            value, "It is no envelope of version 1 or 2: it was damaged, or a later release wrote it.");
                }
                seen.add(json);
            }
        }
    }

    private static SealException cannotOpen(PayloadValue value, @Nullable String why) {
        return new SealException("The sealed value at " + Text.quote(value.pointer()) + " cannot be opened. " + why);
    }
}
