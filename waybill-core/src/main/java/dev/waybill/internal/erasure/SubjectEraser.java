package dev.waybill.internal.erasure;

import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.subjects.KeyUpkeep;
import java.sql.SQLException;
import java.util.List;

/** One subject's erasure: that of the stored events, and then, unless something still needs them, that of the keys. */
record SubjectEraser(Shelves shelves, BySubject whereabouts, KeyUpkeep.Found keys, boolean force) {

    /** So many ids fit in a record of the action. */
    private static final int KEYS_PER_RECORD = 30;

    Eraser.Outcome preview() throws SQLException {
        if (!keys.alive()) {
            whereabouts.keysAreDestroyed();
        }
        Eraser.Outcome found = new Eraser(shelves, whereabouts, force, List.of()).preview();
        return outcome(found, mayDestroy(found));
    }

    Eraser.Outcome erase(String actor, String reason) throws SQLException {
        if (keys.alive()) {
            shelves.upkeep().close(keys.ids());
        }
        Eraser eraser = new Eraser(shelves, whereabouts, force, List.of());
        Eraser.Outcome found = eraser.erase(actor, reason);
        if (!mayDestroy(found)) {
            return outcome(found, false);
        }
        // First, so that no key can be gone without a record.
        shelves.connection().rollback();
        shelves.store().dialect().transaction(shelves.connection(), () -> {
            for (List<String> some : Portions.of(keys.ids(), KEYS_PER_RECORD)) {
                String detail = "the keys " + String.join(" ", some);
                shelves.store().actions().add(shelves.connection(), actor, "destroy keys", "", detail, reason);
            }
            return true;
        });
        shelves.upkeep().destroy(keys.ids());
        whereabouts.keysAreDestroyed();
        // A transaction that was open all the while may have committed an event under those keys.
        Eraser.Outcome all = eraser.eraseLatecomers(actor, reason);
        shelves.upkeep().requireDestroyed(keys.ids());
        return outcome(all, true);
    }

    private boolean mayDestroy(Eraser.Outcome found) {
        return !keys.ids().isEmpty()
                && (force
                        || !keys.alive()
                        || (found.undelivered().isEmpty() && found.setAside().isEmpty()));
    }

    private Eraser.Outcome outcome(Eraser.Outcome found, boolean destroyed) {
        return new Eraser.Outcome(
                found.erased(),
                found.undelivered(),
                found.setAside(),
                found.unattributed(),
                whereabouts.unopened(),
                keys.ids(),
                destroyed,
                whereabouts.older());
    }
}
