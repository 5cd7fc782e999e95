package dev.waybill.internal.erasure;

import dev.waybill.EventName;
import dev.waybill.Person;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.sealing.Blanks;
import dev.waybill.internal.sealing.Layout;
import dev.waybill.internal.store.IntakeStore.Identity;
import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.spi.Sealer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every sensitive value of the events that a key, or a field's index entries, lead to. */
record ByKeyOrField(Shelves shelves, Person person, Map<String, SensitiveFields> fields) implements Whereabouts {

    @Override
    public @Nullable Sealer keyring() {
        return person.keyring();
    }

    @Override
    public void eachEvent(Shelves.Visitor<Row> visitor) throws SQLException {
        shelves.eachEventOf(person, visitor);
    }

    @Override
    public List<PayloadValue> valuesIn(String tenant, EventName event, byte[] payload) {
        return Layout.of(payload, fields.get(event.type())).outermost().stream()
                .filter(value -> !Blanks.isBlank(payload, value))
                .toList();
    }

    /** Without marks its own entries could not be made again, so the index is trusted. */
    @Override
    public boolean isNamesake(Row row, byte[] payload) {
        return fields.containsKey(row.type()) && !Contents.mayBeOf(shelves, person, row, payload);
    }

    @Override
    public SetAside setAside() throws SQLException {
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

    /** A repeated publish brings entries back, too. */
    @Override
    public Set<Identity> orphans() throws SQLException {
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

    @Override
    public @Nullable StaleKey staleKey() {
        String key = person.key();
        return key == null ? null : new StaleKey(tenant(), key);
    }

    @Override
    public String toString() {
        return person.toString();
    }

    /** A person of no named tenant has only events that have none. */
    private TenantFilter tenant() {
        return TenantFilter.of(Objects.requireNonNullElse(person.tenant(), ""));
    }

    private boolean mayHaveValues(Row row) throws SQLException {
        return shelves.payload(row)
                .map(payload -> !valuesIn(row, payload).isEmpty() && !isNamesake(row, payload))
                .orElse(true);
    }
}
