package dev.waybill.internal.sealing;

import dev.waybill.SetupException;
import dev.waybill.internal.event.EventEncoder;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.MarkedValues;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.spi.PayloadCodec;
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
    private final PayloadCodec codec;

    public Entrance(Protection protection, PayloadCodec codec) {
        this.protection = protection;
        this.codec = codec;
    }

    /** Validates and seals what the application publishes. */
    @Override
    public OutgoingEvent finish(OutgoingEvent event, Object payload) {
        protection.learn(event.type(), payload.getClass());
        protection.types.tellSoon();
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.byType().get(event.type());
        Set<String> unseen = fields == null || protection.sealer != null ? Set.of() : envelopes(event.payload());
        protection
                .validation
                .problem(event.type(), event.payload(), unseen, fields)
                .ifPresent(problem -> {
                    throw new IllegalArgumentException(problem);
                });
        if (fields == null) {
            requireMarksFound(payload, event.payload(), List.of());
            return event.sealed(event.payload(), view.revision(), List.of());
        }
        Sealing sealing = new Sealing(event, fields, view.revision(), protection.sealer);
        SensitiveFields.Found found = sealing.find();
        requireMarksFound(payload, event.payload(), found.values());
        return sealing.sealAll(found);
    }

    /** Seals an incoming event. An invalid one is stored all the same, and becomes FAILED where it is wanted. */
    public OutgoingEvent admit(OutgoingEvent event) {
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.byType().get(event.type());
        if (fields == null) {
            return event.sealed(event.payload(), view.revision(), List.of());
        }
        Sealing sealing = new Sealing(event, fields, view.revision(), protection.sealer);
        return protection.sealer != null && isInvalid(event, fields) ? sealing.sealWhole() : sealing.sealRest();
    }

    /** Brings an event up to date with fields that another node has marked since it was sealed. */
    OutgoingEvent sealAgain(OutgoingEvent event) {
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.byType().get(event.type());
        if (fields == null) {
            return event.sealed(event.payload(), view.revision(), event.indexEntries());
        }
        return new Sealing(event, fields, view.revision(), protection.sealer).sealRest();
    }

    private boolean isInvalid(OutgoingEvent event, SensitiveFields fields) {
        if (!protection.validation.covers(event.type())) {
            return false;
        }
        Set<String> unseen = envelopes(event.payload());
        SealedValues.findErased(event.payload()).values().forEach(value -> unseen.add(value.pointer()));
        return protection
                .validation
                .problem(event.type(), event.payload(), unseen, fields)
                .isPresent();
    }

    private static Set<String> envelopes(byte[] payload) {
        Set<String> pointers = new HashSet<>();
        SealedValues.find(payload).values().forEach(value -> pointers.add(value.pointer()));
        return pointers;
    }

    /** Fewer values than marks is in order when the codec leaves one out, and not when it writes it elsewhere. */
    private void requireMarksFound(Object payload, byte[] json, List<PayloadValue> found) {
        List<MarkedValues.Marked> marked = MarkedValues.in(payload);
        if (marked.isEmpty()) {
            return;
        }
        Set<String> sealed = new HashSet<>();
        found.forEach(value -> sealed.addAll(JsonWalk.texts(value.in(json))));
        List<String> clear = null;
        for (MarkedValues.Marked each : marked) {
            List<String> texts = textsOf(each.value());
            if (!each.isDefault() && !sealed.containsAll(texts)) {
                clear = clear != null ? clear : Blanks.textsWithout(json, found);
                if (isAmong(texts, sealed, clear)) {
                    throw new SetupException(each.field().getDeclaringClass().getName() + "."
                            + each.field().getName() + " is @Sensitive, and the codec writes it where "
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

    private List<String> textsOf(Object value) {
        try {
            return value instanceof String text ? List.of(text) : JsonWalk.texts(codec.encode(value));
        } catch (IOException onlyItsOwnerCanWriteIt) {
            return List.of(value.toString());
        }
    }
}
