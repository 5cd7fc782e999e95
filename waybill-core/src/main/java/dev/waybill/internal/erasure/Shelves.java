package dev.waybill.internal.erasure;

import dev.waybill.EventName;
import dev.waybill.SetAside;
import dev.waybill.internal.fields.StoredFields;
import dev.waybill.internal.inbox.Keeping;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.internal.store.PayloadStore.Filter;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.PayloadStore.Table;
import dev.waybill.internal.store.SealedTypeStore;
import dev.waybill.internal.store.Store;
import dev.waybill.spi.SensitiveFields;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Walks over everywhere that a payload can be. Each page has a snapshot of its own, so that none is held for long. */
record Shelves(Store store, Connection connection) {

    private static final int PAGE = 1000;

    interface Visitor<T> {
        void visit(T found) throws SQLException;
    }

    /** A set-aside message. */
    record Message(long id, Kept kept, Keeping.Owner owner) {}

    static EventName name(Row row) {
        return new EventName(row.source(), row.id(), row.type());
    }

    /** An event that moves on meanwhile can come twice. */
    void eachEvent(Filter filter, Visitor<Row> visitor) throws SQLException {
        for (Table table : Table.values()) {
            List<Row> page;
            long after = 0;
            do {
                connection.rollback();
                page = store.payloads().rows(connection, table, filter, after, PAGE);
                for (Row row : page) {
                    visitor.visit(row);
                    after = row.number();
                }
            } while (page.size() == PAGE);
        }
        connection.rollback();
    }

    /** Empty if the row has moved on or gone. */
    Optional<byte[]> payload(Row row) throws SQLException {
        return store.payloads().payload(connection, row);
    }

    void eachSetAside(Visitor<Message> visitor) throws SQLException {
        List<SetAside> page;
        long after = 0;
        do {
            connection.rollback();
            page = store.inboxes().list(connection, null, after, PAGE);
            for (SetAside listed : page) {
                after = listed.id();
                Kept kept = store.inboxes().find(connection, after).orElse(null);
                if (kept != null) {
                    visitor.visit(new Message(after, kept, Keeping.owner(kept)));
                }
            }
        } while (page.size() == PAGE);
        connection.rollback();
    }

    Map<String, SensitiveFields> sensitiveFields() throws SQLException {
        List<SealedTypeStore.Entry> entries = store.sealedTypes().read(connection);
        connection.rollback();
        return StoredFields.byType(entries.stream());
    }

    /** The ids of the keys under which the index has entries. A semicolon sorts just after the colon that ends an id. */
    Set<String> indexKeys() throws SQLException {
        Set<String> ids = new TreeSet<>();
        for (Optional<String> entry = store.payloads().firstEntryFrom(connection, "");
                entry.isPresent();
                entry = store.payloads().firstEntryFrom(connection, keyOf(entry.get()) + ";")) {
            ids.add(keyOf(entry.get()));
        }
        connection.rollback();
        return ids;
    }

    static String keyOf(String entry) {
        return entry.substring(0, entry.indexOf(':'));
    }
}
