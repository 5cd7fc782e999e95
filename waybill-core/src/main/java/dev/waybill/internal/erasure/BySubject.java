package dev.waybill.internal.erasure;

import dev.waybill.EventName;
import dev.waybill.SealException;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.fields.Subjects;
import dev.waybill.internal.inbox.Keeping;
import dev.waybill.internal.inbox.Waiting;
import dev.waybill.internal.sealing.Blanks;
import dev.waybill.internal.sealing.Layout;
import dev.waybill.internal.sealing.Opener;
import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.internal.subjects.KeyUpkeep;
import dev.waybill.internal.subjects.SubjectId;
import dev.waybill.spi.Sealer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a subject's values are: in the envelopes that name the subject's keys, and in <em>older</em> values, which no
 * key of theirs here has sealed, as before their type had a subject. No index leads to either, so that publishing need
 * not write one.
 */
final class BySubject implements Whereabouts {

    /** Each key's id is looked for in each payload. Past so many it is quicker to read every one that has a subject. */
    private static final int MOST_KEYS_IN_A_QUERY = 20;

    /**
     * What a payload has of the subject.
     *
     * @param payload what the values lie in, which is the given one with its shared values split
     * @param older whether any of the values is not under the subject's key
     * @param named whether it names the subject, with or without values
     * @param known whether it could be told whose it is
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Share(byte[] payload, List<PayloadValue> values, boolean older, boolean named, boolean known) {}

    private final Shelves shelves;
    private final Sealer keyring;
    private final @Nullable SubjectId subject;
    private final Set<String> keyIds;

    /** With those of other namespaces, whose values are the subject's only where the marks say so. */
    private final Set<String> candidates;

    private final Map<String, SensitiveFields> fields;
    private final Set<EventName> older = new LinkedHashSet<>();
    private final Set<EventName> unopened = new LinkedHashSet<>();
    private boolean keysAreDestroyed;

    /** Without a subject, only the keys are known. */
    BySubject(Shelves shelves, Sealer keyring, @Nullable SubjectId subject, KeyUpkeep.Found keys) throws SQLException {
        this.shelves = shelves;
        this.keyring = keyring;
        this.subject = subject;
        this.keyIds = Set.copyOf(keys.ids());
        this.candidates = new HashSet<>(keyIds);
        candidates.addAll(keys.foreign());
        this.fields = shelves.sensitiveFields();
    }

    /** The events with older values that it has met. */
    List<EventName> older() {
        return List.copyOf(older);
    }

    /** The events that it has met and that may be anyone's. */
    List<EventName> unopened() {
        return List.copyOf(unopened);
    }

    void keysAreDestroyed() {
        keysAreDestroyed = true;
    }

    @Override
    public Sealer keyring() {
        return keyring;
    }

    @Override
    public void eachEvent(Shelves.Visitor<Row> visitor) throws SQLException {
        List<String> starts = candidates.size() > MOST_KEYS_IN_A_QUERY
                ? List.of(SealedValues.SUBJECT_PREFIX)
                : candidates.stream()
                        .map(id -> SealedValues.SUBJECT_PREFIX + id)
                        .toList();
        List<String> types = fields.keySet().stream()
                .filter(type -> subject != null && hasSubjects(type))
                .toList();
        shelves.eachEvent(
                new PayloadStore.OfSubject(starts, types, SealedValues.PREFIX, SealedValues.SUBJECT_PREFIX), visitor);
    }

    @Override
    public List<PayloadValue> valuesIn(String tenant, EventName event, byte[] payload) {
        return shareOf(tenant, event, payload).values();
    }

    @Override
    public List<PayloadValue> valuesIn(Row row, byte[] payload) {
        Share share = shareOf(TenantMark.in(row.source()).name(), Shelves.name(row), payload);
        if (share.older()) {
            older.add(Shelves.name(row));
        } else if (!share.known() && share.values().isEmpty()) {
            unopened.add(Shelves.name(row));
        }
        return share.values();
    }

    @Override
    public boolean isBeyondOpening(Row row) {
        return keysAreDestroyed && !older.contains(Shelves.name(row));
    }

    @Override
    public SetAside setAside() throws SQLException {
        SetAside found = new SetAside(new ArrayList<>(), new ArrayList<>());
        shelves.eachSetAside(message -> {
            String type = message.owner().type();
            String tenant = Objects.requireNonNullElse(message.tenant(), "");
            boolean mayNameThem = subject != null
                    && !Waiting.isWaiting(message.kept())
                    && (tenant.isEmpty() || tenant.equals(subject.tenant()))
                    && (type.isEmpty() ? fields.keySet().stream().anyMatch(this::hasSubjects) : hasSubjects(type));
            Keeping.Content content = contentOf(message);
            if (content != null && isTheirs(message, tenant, content)) {
                found.theirs().add(message.id());
            } else if (mayNameThem && (content == null || !namesOnlyOthers(content))) {
                found.unattributed().add(message.id());
            }
        });
        return found;
    }

    /** Null if the keyring does not open it. */
    Keeping.@Nullable Content contentOf(Shelves.Message message) {
        try {
            return Keeping.content(message.kept(), keyring);
        } catch (SealException e) {
            return null;
        }
    }

    @Override
    public byte[] erased(String tenant, EventName event, byte[] payload) {
        Share share = shareOf(tenant, event, payload);
        return SealedValues.erase(share.payload(), share.values());
    }

    Share shareOf(String tenant, EventName event, byte[] stored) {
        Layout whole = Layout.of(stored, fields.get(event.type()));
        boolean mayBeTheirs = subject != null && tenant.equals(subject.tenant()) && hasSubjects(event.type());
        Subjects subjects = mayBeTheirs && !whole.pastLimit() ? subjectsIn(event, stored) : null;
        String id = subject == null ? "" : subject.id();
        boolean named = subjects != null && subjects.all().contains(id);
        byte[] payload = (named || hasTheirKey(stored)) && !whole.pastLimit()
                ? PayloadValue.replace(stored, whole.outermost(), value -> split(event, stored, value, subjects))
                : stored;
        Layout layout = Layout.of(payload, fields.get(event.type()));
        List<PayloadValue> values = new ArrayList<>();
        boolean anyOlder = false;
        for (PayloadValue value : layout.pieces()) {
            byte[] json = value.in(payload);
            if (hasTheirKey(json)) {
                values.add(value);
            } else if (subjects != null
                    && named
                    && (value.pointer().isEmpty() || id.equals(subjects.of(value.pointer())))
                    && candidates.containsAll(SealedValues.subjectKeyIds(json))
                    && !Blanks.isBlank(payload, value)) {
                values.add(value);
                anyOlder = true;
            }
        }
        return new Share(payload, values, anyOlder, named, !mayBeTheirs || subjects != null);
    }

    @Override
    public String toString() {
        return subject == null
                ? "keys that were erased before"
                : "one subject" + (subject.tenant().isEmpty() ? "" : " in the tenant " + Text.quote(subject.tenant()));
    }

    /** Under earlier marks, one value can hold several people's. Its parts are then sealed one by one, with the keyring. */
    private byte[] split(EventName event, byte[] stored, PayloadValue value, @Nullable Subjects subjects) {
        byte[] json = value.in(stored);
        String envelope = SealedValues.envelopeAt(stored, value).orElse(null);
        boolean shared = subjects != null && subjects.anyInside(value.pointer());
        // Personal data can be anywhere in a payload that is sealed whole.
        if (value.pointer().isEmpty()
                || !(shared || (envelope == null && SealedValues.atMost(json) > 0))
                || (envelope != null && !envelope.startsWith(SealedValues.PREFIX))) {
            return json;
        }
        byte[] parts = envelope == null
                ? json
                : new Opener(shelves.keys(keyring), event)
                        .open(
                                json,
                                List.of(new PayloadValue(value.pointer(), 0, json.length)),
                                opened -> {},
                                (shut, text, why) -> {});
        List<PayloadValue> clear = Layout.scalarsIn(parts, value.pointer()).stream()
                .filter(part -> SealedValues.envelopeAt(parts, part).isEmpty() && !Blanks.isBlank(parts, part))
                .toList();
        return SealedValues.seal(event, parts, clear, (part, text, context) -> keyring.seal(text, context));
    }

    /** One that was refused may have their values under any name. */
    private boolean isTheirs(Shelves.Message message, String tenant, Keeping.Content content) {
        Share share = shareOf(tenant, content.name(), content.payload());
        return !share.values().isEmpty()
                || hasTheirKey(content.payload())
                || (share.named() && !Waiting.isWaiting(message.kept()));
    }

    private boolean namesOnlyOthers(Keeping.Content content) {
        Subjects subjects = hasSubjects(content.name().type()) ? subjectsIn(content.name(), content.payload()) : null;
        List<String> named = subjects == null ? List.of() : subjects.all();
        return named.isEmpty()
                ? !SealedValues.subjectKeyIds(content.payload()).isEmpty()
                : !named.contains(Objects.requireNonNull(subject).id());
    }

    /** Null if they cannot be told. An id that is under another subject's key is that subject's, and stays sealed. */
    private @Nullable Subjects subjectsIn(EventName event, byte[] payload) {
        try {
            List<PayloadValue> envelopes = SealedValues.find(payload).values().stream()
                    .filter(value -> candidates.containsAll(SealedValues.subjectKeyIds(value.in(payload))))
                    .toList();
            List<PayloadValue> shut = new ArrayList<>();
            byte[] opened = new Opener(shelves.keys(keyring), event)
                    .open(payload, envelopes, json -> {}, (value, envelope, why) -> shut.add(value));
            Subjects subjects = Objects.requireNonNull(fields.get(event.type())).subjectsIn(opened);
            return shut.isEmpty() || !subjects.all().isEmpty() ? subjects : null;
        } catch (IllegalArgumentException unclear) {
            return null;
        }
    }

    private boolean hasTheirKey(byte[] text) {
        return SealedValues.subjectKeyIds(text).stream().anyMatch(keyIds::contains);
    }

    private boolean hasSubjects(String type) {
        SensitiveFields marks = fields.get(type);
        return marks != null && marks.hasSubjects();
    }
}
