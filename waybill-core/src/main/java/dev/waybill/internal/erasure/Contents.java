package dev.waybill.internal.erasure;

import dev.waybill.Person;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.sealing.Opener;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.spi.Sealer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What a stored event holds, as against what the index says of it. */
final class Contents {

    private Contents() {}

    /** Empty unless every envelope opens. */
    static Optional<byte[]> opened(Row row, byte[] stored, Sealer keyring) {
        Finding envelopes = SealedValues.find(stored);
        if (envelopes.pastLimit()) {
            return Optional.empty();
        }
        List<PayloadValue> shut = new ArrayList<>();
        byte[] payload = new Opener(keyring, Shelves.name(row))
                .open(stored, envelopes.values(), json -> {}, (value, keyId, why) -> shut.add(value));
        return shut.isEmpty() ? Optional.of(payload) : Optional.empty();
    }

    /**
     * False only if the event opens and the person's value is nowhere in it. An entry names an id, and so may be that of
     * a cancelled or pruned event, or of a repeat that was dropped.
     */
    static boolean mayBeOf(Person person, Row row, byte[] stored) {
        Sealer keyring = person.keyring();
        String field = person.field();
        if (keyring == null || field == null) {
            return true;
        }
        return opened(row, stored, keyring)
                .map(payload -> JsonWalk.texts(payload).stream()
                        .anyMatch(text -> !Collections.disjoint(keyring.indexes(field, text), person.indexEntries())))
                .orElse(true);
    }
}
