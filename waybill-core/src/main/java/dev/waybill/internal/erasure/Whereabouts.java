package dev.waybill.internal.erasure;

import dev.waybill.EventName;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.IntakeStore.Identity;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.spi.Sealer;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where one person's values are. It changes nothing. Its string says whose, for the record, and quotes no value. */
sealed interface Whereabouts permits ByKeyOrField, BySubject {

    /** The ids of the person's messages, and of those that may be anyone's. */
    record SetAside(List<Long> theirs, List<Long> unattributed) {}

    /** A key whose stale messages are on record. */
    record StaleKey(TenantFilter tenant, String key) {}

    @Nullable
    Sealer keyring();

    /** At least each event that has a value of the person's. */
    void eachEvent(Shelves.Visitor<Row> visitor) throws SQLException;

    /** The envelopes, and what was stored in the clear before it was marked. */
    List<PayloadValue> valuesIn(String tenant, EventName event, byte[] payload);

    default List<PayloadValue> valuesIn(Row row, byte[] payload) {
        return valuesIn(TenantMark.in(row.source()).name(), Shelves.name(row), payload);
    }

    /** The payload without the person's values. */
    default byte[] erased(String tenant, EventName event, byte[] payload) {
        return SealedValues.erase(payload, valuesIn(tenant, event, payload));
    }

    /** Whether it is somebody else's event, whose id has one of the person's index entries. */
    default boolean isNamesake(Row row, byte[] payload) {
        return false;
    }

    /** Whether the person's values in it can no longer be opened, so that leaving them would help nobody. */
    default boolean isBeyondOpening(Row row) {
        return false;
    }

    SetAside setAside() throws SQLException;

    /** The ids whose entries have outlasted the person's values. */
    default Set<Identity> orphans() throws SQLException {
        return Set.of();
    }

    default @Nullable StaleKey staleKey() {
        return null;
    }
}
