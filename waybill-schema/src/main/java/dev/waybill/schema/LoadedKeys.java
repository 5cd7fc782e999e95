package dev.waybill.schema;

import org.jspecify.annotations.Nullable;

/**
 * A keyring at one moment.
 *
 * @param saved the keys of its file
 * @param held those, and any that a running process has kept from an earlier version of the file
 */
record LoadedKeys(Keys saved, Keys held, @Nullable Wrapping wrapping, Envelopes envelopes, BlindIndex index) {

    LoadedKeys(Keys saved, @Nullable Wrapping wrapping) {
        this(saved, saved, wrapping);
    }

    private LoadedKeys(Keys saved, Keys held, @Nullable Wrapping wrapping) {
        this(saved, held, wrapping, new Envelopes(held.sealing()), new BlindIndex(held.index()));
    }

    /**
     * Takes the keys of a newer file. Index keys are never dropped, because a search or a publish makes several calls that
     * must find the same key. A sealing key is dropped only if it had been demoted before, since values may just have been
     * sealed with the primary one.
     */
    LoadedKeys followedBy(LoadedKeys next) {
        Keys kept = next.saved;
        for (Keyring.Key key : held.list()) {
            boolean retired = key.use() == Keyring.Use.SEALING && !key.primary() && saved.has(key.id());
            if (!retired && !kept.has(key.id())) {
                kept = kept.withCopy(key, held);
            }
        }
        return new LoadedKeys(next.saved, kept, next.wrapping);
    }
}
