package dev.waybill.internal.erasure;

import static dev.waybill.internal.sealing.IndexEntries.keyOf;

import dev.waybill.EventName;
import dev.waybill.Person;
import dev.waybill.SetAside;
import dev.waybill.internal.background.BatchSize;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.fields.StoredFields;
import dev.waybill.internal.inbox.Keeping;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.sealing.IndexEntries;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.PayloadStore.Filter;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.PayloadStore.Table;
import dev.waybill.internal.store.RequestStore;
import dev.waybill.internal.store.SealedTypeStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.internal.subjects.KeyCache;
import dev.waybill.internal.subjects.KeyUpkeep;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.internal.subjects.SubjectKeyStore;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Walks over everywhere that a payload can be. Each page has a snapshot of its own, so that none is held for long. */
record Shelves(Store store, RetryingSession session, SubjectKeyStore keyStore) {

    private static final int PAGE = 1000;

    /** How many rows one page looks at, where no index leads to those that it wants. */
    private static final int MOST_SCANNED = 50_000;

    private static final long END = Long.MAX_VALUE;

    private record Page(List<Row> rows, long reached) {}

    interface Visitor<T> {
        void visit(T found) throws SQLException;
    }

    /** A set-aside message. */
    record Message(
            long id,
            Kept kept,
            Keeping.Owner owner,
            @Nullable String tenant) {}

    static EventName name(Row row) {
        return new EventName(TenantMark.plainSource(row.source()), row.id(), row.type());
    }

    /** It may be another one after a walk. */
    Connection connection() {
        return session.connection();
    }

    Keys keys(Sealer keyring) {
        return new Keys(new KeyCache(keyStore, keyring, null), this::connection);
    }

    KeyUpkeep upkeep() {
        return new KeyUpkeep(keyStore, () -> {
            connection().rollback();
            return connection();
        });
    }

    /** An event that moves on meanwhile can come twice. */
    void eachEvent(Filter filter, Visitor<Row> visitor) throws SQLException {
        for (Table table : Table.values()) {
            BatchSize size = new BatchSize(MOST_SCANNED);
            for (long after = 0; after != END; ) {
                long from = after;
                connection().rollback();
                Page page = session.run(size, connection -> page(connection, table, filter, from, size));
                size.succeeded();
                for (Row row : page.rows()) {
                    visitor.visit(row);
                }
                after = page.reached();
            }
        }
        connection().rollback();
    }

    /** Those that the person's key or index entries lead to, in the person's tenant. */
    void eachEventOf(Person person, Visitor<Row> visitor) throws SQLException {
        String key = person.key();
        Filter filter = key == null
                ? new PayloadStore.WithEntry(entriesOf(person))
                : new PayloadStore.WithKey(key, new TenantFilter(person.tenant()));
        eachEvent(filter, row -> {
            if (isInTenantOf(person, TenantMark.in(row.source()).name())) {
                visitor.visit(row);
            }
        });
    }

    /** The entries to look for. If no tenant is named, they include those that any tenant has for the value. */
    List<String> entriesOf(Person person) throws SQLException {
        String tenant = person.tenant();
        Sealer keyring = person.keyring();
        if (tenant != null || keyring == null) {
            return entriesIn(Objects.requireNonNullElse(tenant, ""), person);
        }
        List<String> entries = new ArrayList<>(person.indexEntries());
        for (String plain : person.indexEntries()) {
            String start = keyOf(plain) + IndexEntries.SCOPED;
            Optional<String> next = store.payloads().firstEntryFrom(connection(), start);
            while (next.isPresent() && next.get().startsWith(start)) {
                String scope = IndexEntries.scopeOf(next.get());
                String theirs = IndexEntries.inScope(plain, scope, keyring);
                if (store.payloads().firstEntryFrom(connection(), theirs).equals(Optional.of(theirs))) {
                    entries.add(theirs);
                }
                next = store.payloads().firstEntryFrom(connection(), start + scope + ";");
            }
        }
        return entries;
    }

    /** What the person's value has in one tenant, or for the empty name outside all. None if they go by a key. */
    static List<String> entriesIn(String tenant, Person person) {
        return person.indexEntries().stream()
                .map(plain -> IndexEntries.inTenant(plain, tenant, Objects.requireNonNull(person.keyring())))
                .toList();
    }

    /** To pass over a tenant that nobody has named would look like finding nothing, and to take it would erase strangers. */
    static boolean isInTenantOf(Person person, String tenant) {
        if (person.tenant() == null && !tenant.isEmpty()) {
            throw new IllegalArgumentException("The tenant " + Text.quote(tenant) + " has events or messages with "
                    + person + ", and others may too. Name the tenant, or give an empty one for what has none.");
        }
        return person.tenant() == null || tenant.equals(person.tenant());
    }

    private Page page(Connection connection, Table table, Filter filter, long after, BatchSize size)
            throws SQLException {
        long through = filter instanceof PayloadStore.WithKey || filter instanceof PayloadStore.WithEntry
                ? END
                : store.payloads()
                        .numberAhead(connection, table, after, size.get())
                        .orElse(END);
        int limit = size.scale(PAGE);
        List<Row> rows = store.payloads().rows(connection, table, filter, after, through, limit);
        return new Page(rows, rows.size() == limit ? rows.get(limit - 1).number() : through);
    }

    /** Empty if the row has moved on or gone. */
    Optional<byte[]> payload(Row row) throws SQLException {
        return store.payloads().payload(connection(), row);
    }

    void eachSetAside(Visitor<Message> visitor) throws SQLException {
        BatchSize size = new BatchSize(PAGE);
        long after = 0;
        boolean more;
        do {
            long from = after;
            connection().rollback();
            List<SetAside> page = session.run(
                    size, connection -> store.inboxes().list(connection, TenantFilter.ALL, null, from, size.get()));
            more = page.size() == size.get();
            size.succeeded();
            for (SetAside listed : page) {
                after = listed.id();
                Kept kept = store.inboxes().find(connection(), after).orElse(null);
                if (kept != null) {
                    visitor.visit(new Message(after, kept, Keeping.owner(kept), listed.tenant()));
                }
            }
        } while (more);
        connection().rollback();
    }

    void eachRequest(Visitor<RequestStore.Entry> visitor) throws SQLException {
        BatchSize size = new BatchSize(PAGE);
        String after = "-";
        boolean more;
        do {
            String from = after;
            connection().rollback();
            List<RequestStore.Entry> page =
                    session.run(size, connection -> store.requests().list(connection, from, size.get()));
            more = page.size() == size.get();
            size.succeeded();
            for (RequestStore.Entry entry : page) {
                after = entry.id();
                visitor.visit(entry);
            }
        } while (more);
        connection().rollback();
    }

    Map<String, SensitiveFields> sensitiveFields() throws SQLException {
        List<SealedTypeStore.Entry> entries = store.sealedTypes().read(connection());
        connection().rollback();
        return StoredFields.byType(entries.stream());
    }

    /** The ids of the keys under which the index has entries. A semicolon sorts just after the colon that ends an id. */
    Set<String> indexKeys() throws SQLException {
        Set<String> ids = new TreeSet<>();
        for (Optional<String> entry = store.payloads().firstEntryFrom(connection(), "");
                entry.isPresent();
                entry = store.payloads().firstEntryFrom(connection(), keyOf(entry.get()) + ";")) {
            ids.add(keyOf(entry.get()));
        }
        connection().rollback();
        return ids;
    }
}
