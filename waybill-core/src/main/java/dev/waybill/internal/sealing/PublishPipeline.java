package dev.waybill.internal.sealing;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.NewEvent;
import dev.waybill.SetupException;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.classes.Member;
import dev.waybill.internal.event.EventEncoder;
import dev.waybill.internal.event.EventTypes;
import dev.waybill.internal.event.KeyMember;
import dev.waybill.internal.event.Payloads;
import dev.waybill.internal.event.ReadBack;
import dev.waybill.internal.fields.MarkedValues;
import dev.waybill.internal.fields.MarkedValues.Marked;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.tenancy.Tenancy;
import dev.waybill.spi.PayloadCodec;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes events fit to be stored. A published one is encoded, validated, sealed and read back, in that order. */
public final class PublishPipeline {

    /** One call is one statement, which the database must take in whole. */
    private static final int MAX_BYTES_PER_CALL = 256 << 20;

    private static final SensitiveFields NO_FIELDS = SensitiveFields.of(List.of());

    private final EventEncoder encoder;
    private final Protection protection;
    private final ReadBack readBack;
    private final Tenancy tenancy;
    private final int maxPayloadBytes;

    public PublishPipeline(EventEncoder encoder, Protection protection, ReadBack readBack, Tenancy tenancy) {
        this.tenancy = tenancy;
        this.encoder = encoder;
        this.protection = protection;
        this.readBack = readBack;
        this.maxPayloadBytes = encoder.maxPayloadBytes();
    }

    /** The source under which this thread's tenant has its events. Null stands for the node's. */
    public String storedSource(@Nullable String source) {
        return tenancy.current().on("source", source == null ? encoder.source() : Names.identifier("source", source));
    }

    /** Turns what the application publishes into rows, or refuses it whole. */
    public List<OutgoingEvent> prepare(Collection<?> events, Keys.Held held) {
        Keys keys = protection.keys(held);
        List<OutgoingEvent> rows =
                new ArrayList<>(required("collection of events", events).size());
        long bytes = 0;
        for (Object given : events) {
            NewEvent event = EventEncoder.described(given);
            OutgoingEvent encoded = encoder.encode(event).marked(tenancy.of(event));
            if (tenancy.lacksRequiredTenant(encoded)) {
                throw new IllegalArgumentException(
                        "This " + encoded.type()
                                + " event has no tenant, and this node requires one. Publish it in a tenant, or give it one with NewEvent.withTenant().");
            }
            tenancy.requireHere(encoded);
            OutgoingEvent sealed = validateAndSeal(encoded, event.payload(), keys);
            // After sealing, which has the better words for a marked value in the wrong place.
            readBack.check(event.payload(), encoded, sealed.payload() != encoded.payload());
            encoder.requireRoom("Sealed, the", sealed.type(), sealed.payload());
            bytes += sealed.payload().length;
            if (bytes > MAX_BYTES_PER_CALL) {
                throw new IllegalArgumentException(
                        "These events take more than 256 MiB. Publish them in several calls.");
            }
            rows.add(sealed);
        }
        return rows;
    }

    /** Like {@link #prepare}, for one event that may be a repeat. */
    public List<OutgoingEvent> prepareWithOwnId(Object event, Keys.Held held) {
        List<OutgoingEvent> rows = prepare(Collections.singletonList(event), held);
        if (!rows.get(0).ownId()) {
            throw new IllegalArgumentException(
                    "An event without an id of its own is never a repeat. Give it one with NewEvent.withId().");
        }
        return rows;
    }

    private OutgoingEvent validateAndSeal(OutgoingEvent event, Object payload, @Nullable Keys keys) {
        protection.learnToWrite(event.type(), EventTypes.classOf(payload));
        protection.types.tellSoon();
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.byType().get(event.type());
        Sealing sealing = fields == null ? null : new Sealing(event, fields, view.revision(), keys);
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
    public OutgoingEvent admit(OutgoingEvent event, Keys.Held held) {
        if (tenancy.lacksRequiredTenant(event)) {
            throw new IllegalArgumentException(
                    "This " + event.type()
                            + " event has no tenant that the inbox trusts, and this node requires one. See Inbox.trustTenant().");
        }
        tenancy.requireHere(event);
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.of(event.type(), true);
        SensitiveFields marked = view.of(event.type(), false);
        Keys keys = protection.keys(held);
        Sealing sealing = new Sealing(event, fields == null ? NO_FIELDS : fields, view.revision(), keys);
        OutgoingEvent sealed;
        if (fields == null) {
            sealed = event.sealed(event.payload(), view.revision(), List.of());
        } else {
            sealing.requireRoom(maxPayloadBytes);
            if (protection.sealer != null && marked != null && isInvalid(event, fields)) {
                return sealing.sealWhole(marked);
            }
            sealed = sealing.sealRest(marked);
        }
        // What its sender has not sealed, and no listener can read, may have a marked value under any name.
        boolean wary = marked != null && SealedValues.atMost(event.payload()) == 0;
        return protection.classesThatRead(event.type()).stream().anyMatch(type -> mayLeak(sealed, type, wary, keys))
                ? sealing.sealWhole(marked)
                : sealed;
    }

    /** Brings an event up to date with fields that another node has marked since it was sealed. */
    OutgoingEvent sealAgain(OutgoingEvent event, Keys.Held held) {
        SealedTypes.View view = protection.types.view();
        SensitiveFields fields = view.of(event.type(), event.incoming());
        if (fields == null) {
            return event.sealed(event.payload(), view.revision(), event.indexEntries());
        }
        return new Sealing(event, fields, view.revision(), protection.keys(held))
                .sealRest(view.of(event.type(), false));
    }

    /** Reads it as a listener will, since a setter, a deserialiser or an upcaster can fill a marked field from anywhere. */
    private boolean mayLeak(OutgoingEvent sealed, Class<?> payloadClass, boolean ifUnreadable, @Nullable Keys keys) {
        List<PayloadValue> envelopes = SealedValues.find(sealed.payload()).values();
        List<byte[]> inside = new ArrayList<>();
        byte[] opened = new Opener(keys, sealed.name())
                .open(sealed.payload(), envelopes, inside::add, (value, envelope, why) -> {});
        Object payload;
        try {
            payload = protection.payloads.decode(
                    new Payloads.Label(sealed.type(), sealed.contentType(), sealed.headers()), opened, payloadClass);
        } catch (RuntimeException unreadable) {
            return ifUnreadable;
        }
        List<Marked> marked = MarkedValues.in(payload);
        PayloadCodec codec = protection.payloads.codecFor(sealed.type());
        return !marked.isEmpty()
                && new Leaks(payload, codec, Blanks.without(sealed.payload(), envelopes), inside)
                        .among(marked)
                        .isPresent();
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

    private void requireMarksFound(OutgoingEvent event, Object payload, List<PayloadValue> found) {
        List<Marked> marked = MarkedValues.in(payload);
        if (marked.isEmpty()) {
            return;
        }
        PayloadCodec codec = protection.payloads.codecFor(event.type());
        String key = event.plainKey();
        // Its getter may write it into the payload too, which would make it look like no secret.
        if (key != null
                && KeyMember.of(payload.getClass()).filter(Member::isDerived).isPresent()) {
            for (Marked each : marked) {
                if (each.isQuotedBy(key, codec)) {
                    throw new IllegalArgumentException(
                            "The key of this " + event.type() + " event holds " + each.member()
                                    + ", which is @Sensitive, and keys are stored in the clear. Key it by an id.");
                }
            }
        }
        byte[] json = event.payload();
        List<byte[]> inside = found.stream().map(value -> value.in(json)).toList();
        new Leaks(payload, codec, Blanks.without(json, found), inside)
                .among(marked)
                .ifPresent(member -> {
                    throw new SetupException(member + " is @Sensitive, and the codec writes it, or a copy, where "
                            + payload.getClass().getName()
                            + " does not declare it. Declare its record's type, or a sealed"
                            + " interface of it, or mark the field that it ends up in.");
                });
    }
}
