package dev.waybill.internal.subjects;

import dev.waybill.SealException;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.SubjectKeyTable;
import dev.waybill.internal.store.SubjectKeyTable.Row;
import dev.waybill.internal.store.SubjectKeyTable.Sighting;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The keyring and the subjects' keys, for one piece of work on one thread. It throws {@link KeyStoreDown}. */
public final class Keys {

    /** The connection to the installation that the work holds, if any. It is asked only for a key that is not cached. */
    public interface Held {
        Held NOTHING = () -> null;

        @Nullable
        Connection connection() throws SQLException;
    }

    /** What is left of the cache's lifetime allows for a snapshot that counts as fresh. */
    private static final Duration SEEN_FOR = Duration.ofSeconds(1);

    private final KeyCache cache;
    private final Held held;

    /** What the held connection has shown, by id and by subject. */
    private final Map<Object, SubjectKey> seen = new HashMap<>(0);

    public Keys(KeyCache cache, Held held) {
        this.cache = cache;
        this.held = held;
    }

    public Sealer keyring() {
        return cache.keyring;
    }

    /** With the subject's key, which is made if there is none, or for nobody with the keyring's. */
    public String seal(@Nullable SubjectId subject, byte[] value, byte[] context) {
        if (subject == null) {
            return cache.keyring.seal(value, context);
        }
        SubjectKey cached = cache.toSealFor(subject);
        if (cached != null) {
            cache.reliedOn(cached);
            return cached.seal(value, context);
        }
        SubjectKey key = seen.get(subject);
        try {
            return (key != null && key.isCurrent() ? key : readOrMake(subject)).seal(value, context);
        } catch (SQLException e) {
            throw new KeyStoreDown(e);
        }
    }

    /** Seals what an envelope held for another place, with the same subject's key if it has one. */
    public String sealLike(String envelope, byte[] value, byte[] context) {
        return SealedValues.subjectKeyId(envelope)
                .map(this::withId)
                .map(key -> key.secret() == null ? SealedValues.ERASED : key.seal(value, context))
                .orElseGet(() -> cache.keyring.seal(value, context));
    }

    /** Null if its subject was erased. Otherwise it opens, or throws a {@link SealException}. */
    public byte @Nullable [] open(String envelope, byte[] context) {
        String id = SealedValues.subjectKeyId(envelope).orElse(null);
        return id == null ? cache.keyring.open(envelope, context) : withId(id).open(envelope, context);
    }

    private SubjectKey withId(String id) {
        SubjectKey key = cache.withId(id);
        if (key == null) {
            key = seen.get(id);
        }
        try {
            key = key != null && key.isCurrent() ? key : read(id);
        } catch (SQLException e) {
            throw new KeyStoreDown(e);
        }
        if (key == null) {
            throw new SealException("It needs the subject's key " + id + ", which the key store neither has nor has"
                    + " erased. Share the key store of the service that sealed it, or restore the store.");
        }
        return key;
    }

    private @Nullable SubjectKey read(String id) throws SQLException {
        if (!cache.hasStore()) {
            return null;
        }
        Connection connection = cache.isBeside() ? held.connection() : null;
        if (connection != null) {
            SubjectKeyTable table = cache.store().table();
            long until = System.nanoTime() + SEEN_FOR.toNanos();
            Sighting sighting = table.byId(connection, id);
            if (sighting.fresh() || table.db().mayLockRows(connection)) {
                Row row = sighting.fresh() ? sighting.row() : table.latest(connection, id);
                return row == null ? null : seen(row, until);
            }
        }
        long until = KeyCache.until();
        List<Row> rows = cache.store().transaction(null, (table, own) -> table.withIds(own, List.of(id)));
        return rows.isEmpty() ? null : kept(rows.get(0), until);
    }

    private SubjectKey readOrMake(SubjectId subject) throws SQLException {
        Connection connection = cache.isBeside() ? held.connection() : null;
        SubjectKey key;
        if (connection == null) {
            long until = KeyCache.until();
            key = kept(cache.store().transaction(null, (table, own) -> rowFor(subject, table, own, true)), until);
            cache.reliedOn(key);
        } else {
            long until = System.nanoTime() + SEEN_FOR.toNanos();
            key = seen(rowFor(subject, cache.store().table(), connection, false), until);
        }
        // Only the wrapped subject is authenticated.
        if (!subject.equals(key.sealsFor())) {
            throw new SealException("The key " + key.id() + " is filed under another subject than its own.");
        }
        seen.put(subject, key);
        return key;
    }

    private Row rowFor(SubjectId subject, SubjectKeyTable table, Connection connection, boolean fresh)
            throws SQLException {
        String namespace = cache.store().namespace();
        Sighting sighting = table.toSealWith(connection, namespace, subject.entries(cache.keyring));
        Row row = sighting.row();
        if (row != null && !fresh && !sighting.fresh()) {
            row = table.latest(connection, row.id());
        }
        if (row == null || row.closed()) {
            row = SubjectKey.newRow(subject, cache.keyring);
            table.add(connection, namespace, row);
        }
        return row;
    }

    private SubjectKey seen(Row row, long until) {
        SubjectKey key = SubjectKey.of(row, cache.keyring, until);
        seen.put(key.id(), key);
        cache.readSoon(key.id());
        return key;
    }

    private SubjectKey kept(Row row, long until) {
        SubjectKey key = SubjectKey.of(row, cache.keyring, until);
        cache.keep(key);
        seen.put(key.id(), key);
        return key;
    }
}
