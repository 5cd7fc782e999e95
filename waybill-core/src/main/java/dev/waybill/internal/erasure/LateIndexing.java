package dev.waybill.internal.erasure;

import dev.waybill.EventName;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.fields.StoredFields;
import dev.waybill.internal.sealing.IndexEntries;
import dev.waybill.internal.store.IndexRow;
import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Indexes the events that came through a node without their key, or before their field had a mark or an index. */
record LateIndexing(Shelves shelves, Sealer keyring) {

    /** Returns those that do not open. Another tenant's cannot be the person's, and are passed over. */
    List<EventName> run(String field, TenantFilter whose, Map<String, SensitiveFields> byType) throws SQLException {
        Set<EventName> unopened = new LinkedHashSet<>();
        for (Map.Entry<String, SensitiveFields> type : byType.entrySet()) {
            if (StoredFields.indexedNames(type.getValue()).contains(field)) {
                shelves.eachEvent(new PayloadStore.Unindexed(type.getKey()), row -> {
                    if (whose.admits(row.source()) && !index(row, type.getValue())) {
                        unopened.add(Shelves.name(row));
                    }
                });
            }
        }
        return List.copyOf(unopened);
    }

    /** False if it does not open. */
    boolean index(Row row, SensitiveFields fields) throws SQLException {
        Connection connection = shelves.connection();
        byte[] payload = Contents.opened(row, shelves.payload(row).orElse(new byte[0]), shelves.keys(keyring))
                .orElse(null);
        if (payload == null) {
            return false;
        }
        List<IndexRow> rows = fields.find(payload).stream()
                .flatMap(found -> IndexEntries.of(payload, found, TenantMark.in(row.source()), keyring).stream())
                .map(entry -> new IndexRow(row.id(), row.source(), entry))
                .toList();
        if (!rows.isEmpty()) {
            shelves.store().publishing().index(connection, rows);
            connection.commit();
        }
        return true;
    }
}
