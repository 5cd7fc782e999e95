package dev.waybill.internal.erasure;

import dev.waybill.EventName;
import dev.waybill.PersonalData;
import dev.waybill.SealException;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.endpoints.EndpointCredentials;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.inbox.Keeping;
import dev.waybill.internal.sealing.IndexEntries;
import dev.waybill.internal.sealing.Layout;
import dev.waybill.internal.sealing.Opener;
import dev.waybill.internal.sealing.SealedBody;
import dev.waybill.internal.sealing.StoredResponses;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.internal.store.EndpointStore;
import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.PayloadStore.Containing;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.RequestStore;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.spi.Sealer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tries a keyring on all that is stored. */
final class Verifier implements PersonalData.Verification {

    private static final int MAX_PROBLEMS = 10;

    private final List<String> problems = new ArrayList<>();
    private long opened;
    private long failed;

    static Verifier run(Shelves shelves, Sealer keyring) throws SQLException {
        Verifier verifier = new Verifier();
        Set<String> missing = shelves.indexKeys();
        keyring.indexes("", "").forEach(entry -> missing.remove(IndexEntries.keyOf(entry)));
        missing.forEach(
                id -> verifier.fail("The blind index has entries under the key " + id + ", which the keyring lacks."));
        shelves.upkeep().verify(keyring, verifier::fail);
        shelves.eachSetAside(message -> verifier.check(shelves.keys(keyring), message));
        verifier.checkEndpoints(shelves, keyring);
        shelves.eachRequest(request -> verifier.check(shelves, keyring, request));
        Map<String, SensitiveFields> fields = shelves.sensitiveFields();
        shelves.eachEvent(
                new Containing(SealedValues.ANY_PREFIX),
                row -> verifier.check(shelves, keyring, row, fields.get(row.type()), missing));
        return verifier;
    }

    @Override
    public long opened() {
        return opened;
    }

    @Override
    public long failed() {
        return failed;
    }

    @Override
    public List<String> problems() {
        return List.copyOf(problems);
    }

    private void checkEndpoints(Shelves shelves, Sealer keyring) throws SQLException {
        EndpointStore store = shelves.store().endpoints();
        List<EndpointRow> some = store.after(shelves.connection(), 0, Portions.SIZE);
        while (!some.isEmpty()) {
            for (EndpointRow endpoint : some) {
                try {
                    EndpointCredentials.open(endpoint, keyring);
                    opened += endpoint.credentials().startsWith(SealedValues.PREFIX) ? 1 : 0;
                } catch (SealException e) {
                    fail("The secrets of the endpoint " + endpoint.name() + " do not open. " + e.getMessage());
                }
            }
            some = store.after(shelves.connection(), some.get(some.size() - 1).id(), Portions.SIZE);
        }
        shelves.connection().rollback();
    }

    private void check(Shelves shelves, Sealer keyring, RequestStore.Entry request) throws SQLException {
        if (request.keyId() == null) {
            return;
        }
        RequestStore.Found found = shelves.store()
                .requests()
                .find(shelves.connection(), request.id())
                .orElse(null);
        if (found != null && found.response() != null) {
            try {
                new StoredResponses(keyring).open(request.id(), found.response());
                opened++;
            } catch (SealException e) {
                fail("The stored response " + request.id() + " does not open. " + e.getMessage());
            }
        }
    }

    private void check(Keys keys, Shelves.Message message) {
        String subject = "The set-aside message " + message.id();
        byte[] body = message.kept().body();
        Layout layout = Layout.of(body, null);
        if (!isWithinLimit(subject, layout)) {
            return;
        }
        long failedBefore = failed;
        Keeping.Owner owner = message.owner();
        open(keys, SealedBody.name(message.kept().inbox()), subject, body, layout, pointer -> owner.sealedWhole());
        if (failed == failedBefore) {
            owner.neededKeys().stream()
                    .filter(id -> !keys.keyring().canOpen(id))
                    .forEach(id -> fail(subject + " has a value under the key " + id + ", which the keyring lacks."));
        }
    }

    private void check(Shelves shelves, Sealer keyring, Row row, @Nullable SensitiveFields fields, Set<String> missing)
            throws SQLException {
        PayloadStore payloads = shelves.store().payloads();
        byte[] stored = payloads.payload(shelves.connection(), row).orElse(null);
        if (stored == null) {
            return;
        }
        String subject = "The " + row.type() + " event " + Text.quote(row.id());
        Layout layout = Layout.of(stored, fields);
        if (!isWithinLimit(subject, layout)) {
            return;
        }
        long failedBefore = failed;
        byte[] payload = open(
                shelves.keys(keyring),
                Shelves.name(row),
                subject,
                stored,
                layout,
                fields == null ? pointer -> false : layout.marked()::cover);
        List<SensitiveFields.Indexed> indexed = fields == null || failed > failedBefore
                ? List.of()
                : fields.find(payload).map(SensitiveFields.Found::indexed).orElse(List.of());
        if (indexed.isEmpty()) {
            return;
        }
        String tenant = TenantMark.in(row.source()).name();
        Set<String> expected = new HashSet<>();
        for (SensitiveFields.Indexed each : indexed) {
            String value =
                    JsonWalk.scalar(payload, each.value().start(), each.value().end());
            keyring.indexes(each.field(), String.valueOf(value))
                    .forEach(plain -> expected.add(IndexEntries.inTenant(plain, tenant, keyring)));
        }
        List<String> entries = payloads.entriesOf(shelves.connection(), row.id(), row.source());
        if (!entries.isEmpty()
                && Collections.disjoint(entries, expected)
                && !missing.contains(IndexEntries.keyOf(entries.get(0)))) {
            fail(subject + " has index entries that the key " + IndexEntries.keyOf(entries.get(0)) + " does not give.");
        }
    }

    /** Where no mark is, an envelope may be bound to something else, and shows only whether its key is there. */
    private byte[] open(
            Keys keys, EventName event, String subject, byte[] payload, Layout layout, Predicate<String> marked) {
        return new Opener(keys, event)
                .open(payload, layout.envelopes().values(), json -> opened++, (value, envelope, why) -> {
                    if (marked.test(value.pointer())
                            || SealedValues.keyId(envelope).stream()
                                    .anyMatch(id -> !keys.keyring().canOpen(id))) {
                        fail(subject + " has a value at " + Text.quote(value.pointer()) + " that does not open. "
                                + why.getMessage());
                    }
                });
    }

    private boolean isWithinLimit(String subject, Layout layout) {
        if (layout.pastLimit()) {
            fail(subject + " cannot be checked. " + Finding.PAST_LIMIT);
        }
        return !layout.pastLimit();
    }

    private void fail(String problem) {
        if (failed++ < MAX_PROBLEMS) {
            problems.add(problem);
        }
    }
}
