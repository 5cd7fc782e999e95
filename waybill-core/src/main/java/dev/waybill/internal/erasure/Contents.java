package dev.waybill.internal.erasure;

import dev.waybill.Person;
import dev.waybill.internal.event.JsonWalk;
import dev.waybill.internal.fields.Finding;
import dev.waybill.internal.fields.PayloadValue;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.sealing.Opener;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.spi.Sealer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** What a stored event holds, as against what the index says of it. */
final class Contents {

    private Contents() {}

    /** Empty unless every envelope opens. */
    static Optional<byte[]> opened(Row row, byte[] stored, Keys keys) {
        Finding envelopes = SealedValues.find(stored);
        if (envelopes.pastLimit()) {
            return Optional.empty();
        }
        List<PayloadValue> shut = new ArrayList<>();
        byte[] payload = new Opener(keys, Shelves.name(row))
                .open(stored, envelopes.values(), json -> {}, (value, envelope, why) -> shut.add(value));
        return shut.isEmpty() ? Optional.of(payload) : Optional.empty();
    }

    /**
     * False only if the event opens and the person's value is nowhere in it. An entry names an id, and so may be that of
     * a cancelled or pruned event, or of a repeat that was dropped.
     */
    static boolean mayBeOf(Shelves shelves, Person person, Row row, byte[] stored) {
        Sealer keyring = person.keyring();
        String field = person.field();
        if (keyring == null || field == null) {
            return true;
        }
        return opened(row, stored, shelves.keys(keyring))
                .map(payload -> JsonWalk.texts(payload).stream()
                        .anyMatch(text -> !Collections.disjoint(keyring.indexes(field, text), person.indexEntries())))
                .orElse(true);
    }
}
