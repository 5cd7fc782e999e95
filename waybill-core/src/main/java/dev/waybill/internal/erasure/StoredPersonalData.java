package dev.waybill.internal.erasure;

import static dev.waybill.internal.check.Arguments.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EventName;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.SealException;
import dev.waybill.WaybillException;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.check.Text;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.fields.StoredFields;
import dev.waybill.internal.inbox.Release;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.sealing.IndexEntries;
import dev.waybill.internal.sealing.SealedTypes;
import dev.waybill.internal.store.PayloadStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.subjects.KeyUpkeep;
import dev.waybill.internal.subjects.SubjectId;
import dev.waybill.internal.subjects.SubjectKeyStore;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** {@link PersonalData} over a store. */
public record StoredPersonalData(
        Store store,
        Connections connections,
        KeyStores keyStores,
        @Nullable DataSource keyStore,
        String actor) implements PersonalData {

    /** Opens the store of subjects' keys that is named, or else the one beside the tables. */
    public interface KeyStores {
        SubjectKeyStore open(@Nullable DataSource named, Connection idle) throws SQLException;
    }

    private interface Work<T> {
        T run(Shelves shelves) throws SQLException;
    }

    public StoredPersonalData(Store store, Connections connections, KeyStores keyStores) {
        this(store, connections, keyStores, null, Text.clean(System.getProperty("user.name", "unknown"), 255));
    }

    @Override
    public PersonalData as(String other) {
        return new StoredPersonalData(store, connections, keyStores, keyStore, Names.label("actor", other));
    }

    @Override
    public PersonalData withKeyStore(DataSource other) {
        return new StoredPersonalData(store, connections, keyStores, required("keyStore", other), actor);
    }

    @Override
    public List<EventName> find(Person person) {
        return about(person, shelves -> {
            Set<EventName> found = new LinkedHashSet<>();
            if (person.subject() != null) {
                BySubject theirs = subjectEraser(shelves, person, false).whereabouts();
                theirs.eachEvent(row -> shelves.payload(row)
                        .filter(stored -> !theirs.valuesIn(row, stored).isEmpty())
                        .ifPresent(stored -> found.add(Shelves.name(row))));
                return List.copyOf(found);
            }
            shelves.eachEventOf(person, row -> {
                if (person.key() != null
                        || shelves.payload(row)
                                .map(stored -> Contents.mayBeOf(shelves, person, row, stored))
                                .orElse(true)) {
                    found.add(Shelves.name(row));
                }
            });
            return List.copyOf(found);
        });
    }

    @Override
    public Erasure preview(Person person, Undelivered undelivered) {
        boolean force = required("undelivered", undelivered) == Undelivered.ERASE;
        return about(
                person,
                shelves -> person.subject() == null
                        ? Eraser.byKeyOrField(shelves, person, force).preview()
                        : subjectEraser(shelves, person, force).preview());
    }

    @Override
    public Erasure erase(Person person, Undelivered undelivered, String reason) {
        boolean force = required("undelivered", undelivered) == Undelivered.ERASE;
        String why = reason(reason);
        Erasure erasure = about(
                person,
                shelves -> person.subject() == null
                        ? Eraser.byKeyOrField(shelves, person, force).erase(actor, why)
                        : subjectEraser(shelves, person, force).erase(actor, why));
        return force ? releasing(erasure) : erasure;
    }

    @Override
    public String export(Person person) {
        if (required("person", person).subject() == null) {
            throw new IllegalArgumentException("Only a subject's values can be told from other people's in the same"
                    + " event. Name the person with Person.withSubject().");
        }
        return connect(shelves -> {
            BySubject theirs = subjectEraser(shelves, person, false).whereabouts();
            String json = new Export(shelves, theirs, subjectOf(person), shelves.sensitiveFields()).write();
            record(shelves, "export", theirs.toString());
            return json;
        });
    }

    @Override
    public List<String> erasedKeys() {
        return connect(shelves -> shelves.upkeep().erased());
    }

    @Override
    public Erasure eraseAgain(List<String> keys, Sealer keyring, String reason) {
        String why = reason(reason);
        List<String> ids = required("keys", keys).stream().distinct().toList();
        for (String id : ids) {
            if (!SealedValues.SUBJECT_KEY_ID.matcher(required("key", id)).matches()) {
                throw new IllegalArgumentException(
                        Text.quote(id) + " is not the id of a subject's key, which has 32 hexadecimal digits.");
            }
        }
        KeyUpkeep.Found found = new KeyUpkeep.Found(ids, !ids.isEmpty(), List.of());
        return releasing(connect(shelves -> new SubjectEraser(
                        shelves, new BySubject(shelves, required("keyring", keyring), null, found), found, true)
                .erase(actor, why)));
    }

    @Override
    public long rewrap(Sealer keyring) {
        return connect(shelves -> {
            AtomicLong failed = new AtomicLong();
            AtomicReference<String> problem = new AtomicReference<>();
            long moved = shelves.upkeep().rewrap(required("keyring", keyring), found -> {
                failed.incrementAndGet();
                problem.set(found);
            });
            record(shelves, "rewrap", moved + " subjects' keys");
            if (failed.get() > 0) {
                throw new SealException(moved + " subjects' keys were moved, and " + failed + " were not. " + problem);
            }
            return moved;
        });
    }

    @Override
    public long usesOfKey(long keyId) {
        String start = SealedValues.PREFIX + keyId + ":";
        return connect(shelves -> {
            AtomicLong uses = new AtomicLong(shelves.upkeep().usesOf(keyId));
            shelves.eachSetAside(message -> {
                if (new String(message.kept().body(), UTF_8).contains(start)
                        || message.owner().neededKeys().contains(keyId)
                        || message.owner().indexEntries().stream().anyMatch(entry -> entry.startsWith(keyId + ":"))) {
                    uses.incrementAndGet();
                }
            });
            shelves.eachRequest(request -> uses.addAndGet(Long.valueOf(keyId).equals(request.keyId()) ? 1 : 0));
            shelves.eachEvent(new PayloadStore.Containing(start), row -> uses.incrementAndGet());
            uses.addAndGet(store.endpoints().countSealedBy(shelves.connection(), keyId));
            return uses.get() + store.payloads().countEntries(shelves.connection(), keyId + ":", keyId + ";");
        });
    }

    @Override
    public Verification verify(Sealer keyring) {
        return connect(shelves -> Verifier.run(shelves, required("keyring", keyring)));
    }

    @Override
    public void unmark(String type, String reason) {
        String why = reason(reason);
        connect(shelves -> {
            Set<String> sealed = new TreeSet<>(shelves.sensitiveFields().keySet());
            if (!sealed.contains(Names.eventType(type)) && !sealed.contains(SealedTypes.incoming(type))) {
                throw new IllegalArgumentException("The type " + type + " is not sealed. These are: " + sealed);
            }
            Connection connection = shelves.connection();
            store.sealedTypes()
                    .unmark(connection, type, () -> store.actions().add(connection, actor, "unmark", "", type, why));
            if (sealed.contains(SealedTypes.incoming(type))) {
                store.sealedTypes().unmark(connection, SealedTypes.incoming(type), () -> {});
            }
            return true;
        });
    }

    /** A message that is deleted no longer holds its key. */
    private Erasure releasing(Erasure forced) {
        if (!forced.setAside().isEmpty()) {
            Release release = new Release(store, null);
            release.run(connections, connect(shelves -> release.unblocked(shelves.connection())));
        }
        return forced;
    }

    private static SubjectEraser subjectEraser(Shelves shelves, Person person, boolean force) throws SQLException {
        if (person.tenant() == null) {
            shelves.upkeep().anyTenant().ifPresent(tenant -> {
                throw new IllegalArgumentException("The tenant " + Text.quote(tenant) + " has subjects, and others may"
                        + " too. Name the tenant, or give an empty one for a subject that has none.");
            });
        }
        Sealer keyring = Objects.requireNonNull(person.keyring());
        KeyUpkeep.Found keys = shelves.upkeep().keysOf(subjectOf(person), keyring);
        return new SubjectEraser(shelves, new BySubject(shelves, keyring, subjectOf(person), keys), keys, force);
    }

    private static SubjectId subjectOf(Person person) {
        return new SubjectId(Objects.requireNonNullElse(person.tenant(), ""), Objects.requireNonNull(person.subject()));
    }

    private void record(Shelves shelves, String action, String detail) throws SQLException {
        Connection connection = shelves.connection();
        connection.rollback();
        store.dialect().transaction(connection, () -> store.actions().add(connection, actor, action, "", detail, ""));
    }

    /** A search that could not have found everything must not look like one that found nothing. */
    private <T> T about(Person person, Work<T> work) {
        String field = required("person", person).field();
        return connect(shelves -> {
            if (field != null) {
                Set<String> missing = shelves.indexKeys();
                person.indexEntries().forEach(entry -> missing.remove(IndexEntries.keyOf(entry)));
                if (!missing.isEmpty()) {
                    throw new IllegalArgumentException("The blind index has entries under the keys " + missing
                            + ", which this keyring lacks. Give the keyring that the nodes use.");
                }
                requireKnown(shelves, person, field);
            }
            return work.run(shelves);
        });
    }

    private void requireKnown(Shelves shelves, Person person, String field) throws SQLException {
        Set<String> known = new TreeSet<>();
        shelves.sensitiveFields().values().forEach(fields -> known.addAll(StoredFields.indexedNames(fields)));
        boolean found = known.contains(field)
                || !store.payloads()
                        .withEntries(shelves.connection(), shelves.entriesOf(person))
                        .isEmpty();
        shelves.connection().rollback();
        if (!found) {
            throw new IllegalArgumentException(
                    "No event type has a blind index on " + Text.quote(field) + ". There are: " + known);
        }
    }

    private static String reason(String reason) {
        if (required("reason", reason).isBlank()) {
            throw new IllegalArgumentException("The reason is empty. Say why, for the record.");
        }
        return Text.clean(reason, 2048);
    }

    private <T> T connect(Work<T> work) {
        try (RetryingSession session = new RetryingSession(connections, Duration.ZERO)) {
            return work.run(new Shelves(store, session, keyStores.open(keyStore, session.connection())));
        } catch (SQLException e) {
            throw new WaybillException("The operation failed: " + e.getMessage(), e);
        }
    }
}
