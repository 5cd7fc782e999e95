package dev.waybill.internal.erasure;

import dev.waybill.Person;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.sealing.Blanks;
import dev.waybill.internal.sealing.Layout;
import dev.waybill.internal.store.IntakeStore.Identity;
import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.TenantFilter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Where a person's values are, and what is left of them in the index. It changes nothing. */
record Whereabouts(Shelves shelves, Person person, Map<String, SensitiveFields> fields) {

    /** The ids of the person's messages, and of those that may be anyone's. */
    record SetAside(List<Long> theirs, List<Long> unattributed) {}

    /** A person of no named tenant has only events that have none. */
    TenantFilter tenant() {
        return TenantFilter.of(Objects.requireNonNullElse(person.tenant(), ""));
    }

    /** The envelopes, and what was stored in the clear before it was marked. */
    List<PayloadValue> valuesIn(Row row, byte[] payload) {
        return valuesIn(row.type(), payload);
    }

    List<PayloadValue> valuesIn(String type, byte[] payload) {
        return Layout.of(payload, fields.get(type)).outermost().stream()
                .filter(value -> !Blanks.isBlank(payload, value))
                .toList();
    }

    /** Without marks its own entries could not be made again, so the index is trusted. */
    boolean isNamesake(Row row, byte[] payload) {
        return fields.containsKey(row.type()) && !Contents.mayBeOf(person, row, payload);
    }

    SetAside setAside() throws SQLException {
        SetAside found = new SetAside(new ArrayList<>(), new ArrayList<>());
        shelves.eachSetAside(message -> {
            // One without envelopes may have been set aside before its type was marked.
            String type = message.owner().type();
            boolean marked = type.isEmpty() ? !fields.isEmpty() : fields.containsKey(type);
            if (!marked && !message.owner().hasEnvelopes()) {
                return;
            }
            String key = message.owner().key();
            String tenant = Objects.requireNonNullElse(message.tenant(), "");
            List<String> entries = message.owner().indexEntries();
            if (key.equals(person.key()) || !Collections.disjoint(entries, Shelves.entriesIn(tenant, person))) {
                if (Shelves.isInTenantOf(person, tenant)) {
                    found.theirs().add(message.id());
                }
            } else if ((person.key() == null ? entries.isEmpty() : key.isEmpty())
                    && (person.tenant() == null || tenant.isEmpty() || tenant.equals(person.tenant()))) {
                found.unattributed().add(message.id());
            }
        });
        return found;
    }

    /** The ids whose entries have outlasted the person's values. A repeated publish brings them back, too. */
    Set<Identity> orphans() throws SQLException {
        PayloadStore payloads = shelves.store().payloads();
        Set<Identity> orphans = new LinkedHashSet<>();
        if (person.key() == null) {
            payloads.withEntries(shelves.connection(), shelves.entriesOf(person)).stream()
                    .filter(entry -> tenant().admits(entry.source()))
                    .forEach(entry -> orphans.add(new Identity(entry.source(), entry.id())));
        } else {
            shelves.eachEventOf(person, row -> {
                if (!payloads.entriesOf(shelves.connection(), row.id(), row.source())
                        .isEmpty()) {
                    orphans.add(new Identity(row.source(), row.id()));
                }
            });
        }
        if (!orphans.isEmpty()) {
            // Looked for afterwards, so that an event published just now keeps its entries.
            shelves.eachEventOf(person, row -> {
                Identity identity = new Identity(row.source(), row.id());
                if (orphans.contains(identity) && mayHaveValues(row)) {
                    orphans.remove(identity);
                }
            });
        }
        shelves.connection().rollback();
        return orphans;
    }

    private boolean mayHaveValues(Row row) throws SQLException {
        return shelves.payload(row)
                .map(payload -> !valuesIn(row, payload).isEmpty() && !isNamesake(row, payload))
                .orElse(true);
    }
}
