package dev.waybill.internal.erasure;

import static dev.waybill.internal.check.Arguments.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.EventName;
import dev.waybill.Person;
import dev.waybill.PersonalData;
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
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/** {@link PersonalData} over a store. */
public record StoredPersonalData(Store store, Connections connections, String actor) implements PersonalData {

    private interface Work<T> {
        T run(Shelves shelves) throws SQLException;
    }

    public StoredPersonalData(Store store, Connections connections) {
        this(store, connections, Text.clean(System.getProperty("user.name", "unknown"), 255));
    }

    @Override
    public PersonalData as(String other) {
        return new StoredPersonalData(store, connections, Names.label("actor", other));
    }

    @Override
    public List<EventName> find(Person person) {
        return about(person, shelves -> {
            Set<EventName> found = new LinkedHashSet<>();
            shelves.eachEventOf(person, row -> {
                if (person.key() != null
                        || shelves.payload(row)
                                .map(stored -> Contents.mayBeOf(person, row, stored))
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
        return about(person, shelves -> new Eraser(shelves, person, force).preview());
    }

    @Override
    public Erasure erase(Person person, Undelivered undelivered, String reason) {
        boolean force = required("undelivered", undelivered) == Undelivered.ERASE;
        String why = reason(reason);
        Erasure erasure = about(person, shelves -> new Eraser(shelves, person, force).erase(actor, why));
        if (force && !erasure.setAside().isEmpty()) {
            // A message that is deleted no longer holds its key.
            Release release = new Release(store, null);
            release.run(connections, connect(shelves -> release.unblocked(shelves.connection())));
        }
        return erasure;
    }

    @Override
    public long usesOfKey(long keyId) {
        String start = SealedValues.PREFIX + keyId + ":";
        return connect(shelves -> {
            AtomicLong uses = new AtomicLong();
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
            return work.run(new Shelves(store, session));
        } catch (SQLException e) {
            throw new WaybillException("The operation failed: " + e.getMessage(), e);
        }
    }
}
