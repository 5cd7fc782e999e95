package dev.waybill.internal.erasure;

import dev.waybill.EventName;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Trace;
import dev.waybill.WaybillException;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.inbox.Waiting;
import dev.waybill.internal.sealing.Blanks;
import dev.waybill.internal.sealing.Layout;
import dev.waybill.internal.sequence.Messages;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.internal.store.IntakeStore.Identity;
import dev.waybill.internal.store.PayloadStore.Row;
import dev.waybill.internal.store.PayloadStore.Table;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TenantFilter;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** One erasure. It looks first, and then changes rows in small transactions, each with its own record. */
final class Eraser {

    private static final int EVENTS_PER_TRANSACTION = 500;
    /** A scheduled event can fall due between the look and the change, and is then met in the log. */
    private static final int ROUNDS = 5;

    private static final String ERASED_ERROR = "The error was erased with the event's sensitive values.";

    record Outcome(
            List<EventName> erased,
            List<EventName> undelivered,
            List<Long> setAside,
            List<Long> unattributed,
            List<EventName> unopened,
            List<String> keys,
            boolean keysDestroyed,
            List<EventName> older)
            implements PersonalData.Erasure {}

    private final Shelves shelves;
    private final Store store;
    private final boolean force;
    private final Map<String, SensitiveFields> fields;
    private final Whereabouts whereabouts;
    private final List<EventName> unopened;
    private final Whereabouts.SetAside setAside;
    private final Set<EventName> erased = new LinkedHashSet<>();
    private final Set<EventName> undelivered = new LinkedHashSet<>();
    /** Events with other people's values, whose entries go with the person's: they have the same id, or are the same. */
    private final Set<Row> toIndexAgain = new LinkedHashSet<>();

    Eraser(Shelves shelves, Whereabouts whereabouts, boolean force, List<EventName> unopened) throws SQLException {
        this.shelves = shelves;
        this.store = shelves.store();
        this.force = force;
        this.fields = shelves.sensitiveFields();
        this.whereabouts = whereabouts;
        this.unopened = unopened;
        this.setAside = whereabouts.setAside();
    }

    static Eraser byKeyOrField(Shelves shelves, Person person, boolean force) throws SQLException {
        Map<String, SensitiveFields> fields = shelves.sensitiveFields();
        Sealer keyring = person.keyring();
        List<EventName> unopened = keyring == null
                ? List.of()
                : new LateIndexing(shelves, keyring)
                        .run(Objects.requireNonNull(person.field()), new TenantFilter(person.tenant()), fields);
        return new Eraser(shelves, new ByKeyOrField(shelves, person, fields), force, unopened);
    }

    Outcome preview() throws SQLException {
        look().forEach(row -> erased.add(Shelves.name(row)));
        return outcome();
    }

    Outcome erase(String actor, String reason) throws SQLException {
        removeLeftovers(actor, reason, eraseEvents(actor, reason));
        indexAgain();
        return outcome();
    }

    /** After {@link #erase}. It makes a record only if it finds any. */
    Outcome eraseLatecomers(String actor, String reason) throws SQLException {
        eraseEvents(actor, reason);
        indexAgain();
        return outcome();
    }

    /** Returns whether it has made a record. */
    private boolean eraseEvents(String actor, String reason) throws SQLException {
        boolean recorded = false;
        for (int round = 0; ; round++) {
            List<Row> targets = look();
            if (targets.isEmpty()) {
                return recorded;
            }
            if (round == ROUNDS) {
                throw new WaybillException(
                        "Events of " + whereabouts + " keep arriving. Stop their source, and erase again.");
            }
            for (int from = 0; from < targets.size(); from += EVENTS_PER_TRANSACTION) {
                change(targets.subList(from, Math.min(targets.size(), from + EVENTS_PER_TRANSACTION)), actor, reason);
                recorded = true;
            }
        }
    }

    /** Returns the rows to change. Events go to the log first, where it shows whether they are delivered. */
    private List<Row> look() throws SQLException {
        Sequencer.drain(store, shelves.session(), new Messages());
        List<Row> rows = new ArrayList<>();
        whereabouts.eachEvent(row -> {
            byte[] payload = shelves.payload(row).orElse(null);
            if (payload == null || whereabouts.valuesIn(row, payload).isEmpty()) {
                return;
            }
            if (whereabouts.isNamesake(row, payload)) {
                toIndexAgain.add(row);
            } else {
                rows.add(row);
            }
        });
        List<Row> targets = new ArrayList<>();
        for (Row row : rows) {
            boolean delivered = row.table() == Table.LOG && isDelivered(row);
            if (delivered) {
                undelivered.remove(Shelves.name(row));
            } else {
                undelivered.add(Shelves.name(row));
            }
            if (delivered || force || whereabouts.isBeyondOpening(row)) {
                targets.add(row);
            }
        }
        return targets;
    }

    private void indexAgain() throws SQLException {
        Sealer keyring = whereabouts.keyring();
        for (Row row : toIndexAgain) {
            SensitiveFields marks = fields.get(row.type());
            if (keyring != null && marks != null) {
                new LateIndexing(shelves, keyring).index(row, marks);
            }
        }
        toIndexAgain.clear();
        shelves.connection().rollback();
    }

    private boolean isDelivered(Row row) throws SQLException {
        Connection connection = shelves.connection();
        store.inspection().begin(connection);
        Trace trace = store.inspection(
                        TenantFilter.of(TenantMark.in(row.source()).name()))
                .traceId(connection, row.id(), 1000);
        boolean owed = store.deliveryLog().isOwed(connection, row.number());
        connection.rollback();
        return !owed
                && trace.events().stream()
                        .filter(journey -> journey.event().position() == row.number())
                        .flatMap(journey -> journey.fates().stream())
                        .allMatch(fate -> switch (fate.state()) {
                            case NOT_WANTED, APPLIED, SKIPPED, EXPIRED -> true;
                            default -> false;
                        });
    }

    private void change(List<Row> rows, String actor, String reason) throws SQLException {
        Connection connection = shelves.connection();
        erased.addAll(store.subscriptions().withRegistry(connection, () -> {
            List<EventName> changed = new ArrayList<>();
            List<Long> wereClear = new ArrayList<>();
            for (Row row : rows) {
                byte[] payload = row.table() == Table.OUTBOX
                        ? null
                        : store.payloads().payload(connection, row).orElse(null);
                if (payload == null) {
                    continue;
                }
                byte[] rest = whereabouts.erased(TenantMark.in(row.source()).name(), Shelves.name(row), payload);
                if (store.payloads().replacePayload(connection, row, rest)) {
                    changed.add(Shelves.name(row));
                    if (row.table() == Table.LOG) {
                        // One from before a field was marked quotes its value in the clear.
                        store.payloads().replaceErrors(connection, row.number(), ERASED_ERROR);
                        if (hasClearValues(row, payload)) {
                            wereClear.add(row.number());
                        }
                    }
                    if (!isLeft(row.id(), row.source()) || whereabouts.isBeyondOpening(row)) {
                        store.payloads().removeEntriesOf(connection, row.id(), row.source());
                        if (whereabouts instanceof BySubject) {
                            toIndexAgain.add(row);
                        }
                    }
                }
            }
            if (!wereClear.isEmpty()) {
                store.actions().forgetErrors(connection, wereClear);
            }
            record(actor, changed.size() + (changed.size() == 1 ? " event" : " events"), reason);
            return changed;
        }));
    }

    private boolean hasClearValues(Row row, byte[] payload) {
        return Layout.of(payload, fields.get(row.type())).outermost().stream()
                .anyMatch(
                        value -> SealedValues.envelopeAt(payload, value).isEmpty() && !Blanks.isBlank(payload, value));
    }

    /** An erasure that found nothing is on record too. */
    private void removeLeftovers(String actor, String reason, boolean recorded) throws SQLException {
        Set<Identity> orphans = whereabouts.orphans();
        Connection connection = shelves.connection();
        store.subscriptions().withRegistry(connection, () -> {
            for (Identity orphan : orphans) {
                store.payloads().removeEntriesOf(connection, orphan.id(), orphan.source());
            }
            Whereabouts.StaleKey stale = whereabouts.staleKey();
            if (stale != null) {
                store.stale().remove(connection, stale.tenant(), stale.key());
            }
            if (force && !setAside.theirs().isEmpty()) {
                for (long id : setAside.theirs()) {
                    eraseSetAside(id);
                }
                record(actor, "the set-aside messages " + setAside.theirs(), reason);
            } else if (!recorded) {
                record(actor, "0 events", reason);
            }
            return true;
        });
    }

    /** One that only waits behind its key is a sound event, and loses only its values. */
    private void eraseSetAside(long id) throws SQLException {
        Connection connection = shelves.connection();
        Kept kept = store.inboxes().find(connection, id).orElse(null);
        if (kept == null) {
            return;
        }
        Optional<Kept> without = Waiting.withPayload(
                kept, event -> whereabouts.erased(event.mark().name(), event.name(), event.payload()));
        if (without.isPresent()) {
            store.inboxes().replace(connection, id, without.get());
        } else {
            store.inboxes().remove(connection, List.of(id));
        }
    }

    private boolean isLeft(String id, String source) {
        return !force
                && undelivered.stream()
                        .anyMatch(name -> name.id().equals(id) && name.source().equals(TenantMark.plainSource(source)));
    }

    private void record(String actor, String what, String reason) throws SQLException {
        String left = force || undelivered.isEmpty() ? "" : "; " + undelivered.size() + " undelivered were left";
        store.actions().add(shelves.connection(), actor, "erase", "", what + " with " + whereabouts + left, reason);
    }

    private Outcome outcome() {
        return new Outcome(
                List.copyOf(erased),
                List.copyOf(undelivered),
                List.copyOf(setAside.theirs()),
                List.copyOf(setAside.unattributed()),
                unopened,
                List.of(),
                false,
                List.of());
    }
}
