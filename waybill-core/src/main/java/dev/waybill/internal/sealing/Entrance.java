package dev.waybill.internal.sealing;

import dev.waybill.SetupException;
import dev.waybill.internal.classes.Member;
import dev.waybill.internal.event.EventEncoder;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.event.KeyMember;
import dev.waybill.internal.event.TypeVersion;
import dev.waybill.internal.fields.MarkedValues;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.spi.PayloadValue;
import dev.waybill.spi.SealedValues;
import dev.waybill.spi.SensitiveFields;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Makes events fit to be stored. */
public final class Entrance implements EventEncoder.Finish {

    private final Protection protection;
    private final int maxPayloadBytes;

    public Entrance(Protection protection, int maxPayloadBytes) {
        this.protection = protection;
        this.maxPayloadBytes = maxPayloadBytes;
    }

    /** Validates and seals what the application publishes. */
    @Override
    public OutgoingEvent finish(OutgoingEvent event, Object payload) {
        protection.learnToWrite(event.type(), EventTypes.classOf(payload));
        protection.types.tellSoon();
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.byType().get(event.type());
        Sealing sealing = fields == null ? null : new Sealing(event, fields, view.revision(), protection.sealer);
        if (sealing != null) {
            sealing.requireRoom(maxPayloadBytes);
        }
        Set<String> unseen = fields == null || protection.sealer != null ? Set.of() : envelopes(event.payload());
        protection
                .validation
                .problem(event.type(), event.headers(), event.payload(), unseen, fields)
                .ifPresent(problem -> {
                    throw new IllegalArgumentException(problem);
                });
        if (sealing == null) {
            requireMarksFound(event, payload, List.of());
            return event.sealed(event.payload(), view.revision(), List.of());
        }
        SensitiveFields.Found found = sealing.find();
        requireMarksFound(event, payload, found.values());
        return sealing.sealAll(found);
    }

    /** Seals an incoming event. An invalid one is stored all the same, and becomes FAILED where it is wanted. */
    public OutgoingEvent admit(OutgoingEvent event) {
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.of(event.type(), true);
        if (fields == null) {
            return event.sealed(event.payload(), view.revision(), List.of());
        }
        Sealing sealing = new Sealing(event, fields, view.revision(), protection.sealer);
        sealing.requireRoom(maxPayloadBytes);
        SensitiveFields marked = view.of(event.type(), false);
        return protection.sealer != null && marked != null && (isInvalid(event, fields) || mayHaveOtherNames(event))
                ? sealing.sealWhole(marked)
                : sealing.sealRest(marked);
    }

    /** Brings an event up to date with fields that another node has marked since it was sealed. */
    OutgoingEvent sealAgain(OutgoingEvent event) {
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.of(event.type(), event.incoming());
        if (fields == null) {
            return event.sealed(event.payload(), view.revision(), event.indexEntries());
        }
        return new Sealing(event, fields, view.revision(), protection.sealer).sealRest(view.of(event.type(), false));
    }

    /** The marks may be for another version than the sender's. A schema would tell, and so would the sender's sealing. */
    private boolean mayHaveOtherNames(OutgoingEvent event) {
        int version = TypeVersion.in(event.headers());
        return version != protection.payloads.types().latestVersionOf(event.type())
                && !protection.validation.hasOwnSchema(event.type(), version)
                && SealedValues.atMost(event.payload()) == 0;
    }

    private boolean isInvalid(OutgoingEvent event, SensitiveFields fields) {
        if (!protection.validation.covers(event.type(), event.headers())) {
            return false;
        }
        Set<String> unseen = envelopes(event.payload());
        SealedValues.findErased(event.payload()).values().forEach(value -> unseen.add(value.pointer()));
        return protection
                .validation
                .problem(event.type(), event.headers(), event.payload(), unseen, fields)
                .isPresent();
    }

    private static Set<String> envelopes(byte[] payload) {
        Set<String> pointers = new HashSet<>();
        SealedValues.find(payload).values().forEach(value -> pointers.add(value.pointer()));
        return pointers;
    }

    /** Fewer values than marks is in order when the codec leaves one out, and not when it writes it elsewhere. */
    private void requireMarksFound(OutgoingEvent event, Object payload, List<PayloadValue> found) {
        byte[] json = event.payload();
        List<MarkedValues.Marked> marked = MarkedValues.in(payload);
        if (marked.isEmpty()) {
            return;
        }
        Set<String> sealed = new HashSet<>();
        found.forEach(value -> sealed.addAll(JsonWalk.texts(value.in(json))));
        // Its getter may write it into the payload too, which would make it look like no secret.
        String computedKey =
                KeyMember.of(payload.getClass()).filter(Member::isDerived).isPresent() ? event.key() : null;
        List<String> clear = null;
        for (MarkedValues.Marked each : marked) {
            List<String> texts = textsOf(each.value(), event.type());
            if (computedKey != null && !each.isDefault() && KeyCheck.quotes(computedKey, texts)) {
                throw new IllegalArgumentException("The key of this " + event.type() + " event holds " + each.member()
                        + ", which is @Sensitive, and keys are stored in the clear. Key it by an id.");
            }
            if (!each.isDefault() && !sealed.containsAll(texts)) {
                clear = clear != null ? clear : Blanks.textsWithout(json, found);
                if (isAmong(texts, sealed, clear)) {
                    throw new SetupException(each.member() + " is @Sensitive, and the codec writes it where "
                            + payload.getClass().getName()
                            + " does not declare it. Declare its record's type, or a"
                            + " sealed interface of it, or mark the field in a schema.");
                }
            }
        }
    }

    private static boolean isAmong(List<String> texts, Set<String> sealed, List<String> clear) {
        return texts.stream()
                .filter(text -> !text.isEmpty() && !sealed.contains(text))
                .anyMatch(text -> clear.stream()
                        .anyMatch(other -> text.length() < 6 ? other.equals(text) : other.contains(text)));
    }

    private List<String> textsOf(Object value, String type) {
        try {
            return value instanceof String text
                    ? List.of(text)
                    : JsonWalk.texts(protection.payloads.codecFor(type).encode(value));
        } catch (IOException | ClassCastException onlyItsOwnerCanWriteIt) {
            return List.of(value.toString());
        }
    }
}
