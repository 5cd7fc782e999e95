package dev.waybill.internal.subjects;

import dev.waybill.SealException;
import dev.waybill.WaybillException;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.SubjectKeyTable;
import dev.waybill.internal.store.SubjectKeyTable.Row;
import dev.waybill.spi.Sealer;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * What operators do to the key store, in short transactions.
 *
 * @param idle gives the caller's connection to the installation, outside any transaction
 */
public record KeyUpkeep(SubjectKeyStore store, Keys.Held idle) {

    private static final int KEYS_PER_TRANSACTION = 250;

    /** For the time between a node's last look at a key and its use. */
    private static final Duration MARGIN = Duration.ofMillis(250);

    /**
     * The ids of a subject's keys.
     *
     * @param alive whether any of them is not destroyed
     * @param foreign those that other namespaces have for the same id, which may be somebody else's
     */
    public record Found(List<String> ids, boolean alive, List<String> foreign) {}

    /** A search that could not have found everything must not look like one that found nothing. */
    public Found keysOf(SubjectId subject, Sealer keyring) {
        List<String> entries = subject.entries(keyring);
        return transaction((table, connection) -> {
            Optional<Row> next = table.firstFrom(connection, store.namespace(), "");
            while (next.isPresent()) {
                String key = next.get().subject().split(":", -1)[0];
                if (entries.stream().noneMatch(entry -> entry.startsWith(key + ":"))) {
                    throw new IllegalArgumentException("The key store has subjects under the index key " + key
                            + ", which this keyring lacks. Give the keyring that the nodes use.");
                }
                next = table.firstFrom(connection, store.namespace(), key + ";");
            }
            List<Row> rows = table.ofSubject(connection, store.namespace(), entries);
            return new Found(
                    rows.stream().map(Row::id).toList(),
                    rows.stream().anyMatch(row -> row.wrapped() != null),
                    table.elsewhere(connection, store.namespace(), entries));
        });
    }

    public Optional<String> anyTenant() {
        return transaction((table, connection) -> table.anyTenant(connection, store.namespace()));
    }

    /** When it returns, no node begins to seal with these keys. */
    public void close(List<String> ids) {
        for (String id : ids) {
            transaction((table, connection) -> {
                table.close(connection, id);
                return true;
            });
        }
        waitOutCaches();
    }

    /** When it returns, no node opens with these keys. Each has its own transaction, which can be in no deadlock. */
    public void destroy(List<String> ids) {
        for (String id : ids) {
            transaction((table, connection) -> {
                table.destroy(connection, store.namespace(), id);
                return true;
            });
        }
        waitOutCaches();
    }

    /** An erasure survives a lost connection, and so could survive a failover that has lost its commits. */
    public void requireDestroyed(List<String> ids) {
        List<Row> rows = transaction((table, connection) -> table.withIds(connection, ids));
        if (rows.size() < ids.size() || rows.stream().anyMatch(row -> row.wrapped() != null)) {
            throw new WaybillException("The key store has lost the erasure, as a failover can make it. Erase again.");
        }
    }

    public List<String> erased() {
        return transaction(SubjectKeyTable::erased);
    }

    /** How many keys need this one of the keyring's. */
    public long usesOf(long keyId) {
        return transaction(
                (table, connection) -> table.count(connection, SealedValues.PREFIX + keyId + ":", keyId + ":"));
    }

    /** Tells of each key that the keyring does not unwrap. */
    public void verify(Sealer keyring, Consumer<String> problems) {
        eachPage(rows -> rows.forEach(row -> {
            try {
                SubjectKey.of(row, keyring, 0);
            } catch (SealException e) {
                problems.accept(String.valueOf(e.getMessage()));
            }
        }));
    }

    /** Moves every key to the keyring's primary keys, and returns how many it has moved. It tells of those that it cannot. */
    public long rewrap(Sealer keyring, Consumer<String> problems) {
        String primaryKeys = keyringKeysOf(SubjectKey.newRow(new SubjectId("", "-"), keyring));
        AtomicLong moved = new AtomicLong();
        eachPage(rows -> {
            List<Row> changed = new ArrayList<>();
            for (Row row : rows) {
                try {
                    if (!keyringKeysOf(row).equals(primaryKeys)) {
                        changed.add(SubjectKey.rewrap(row, keyring));
                    }
                } catch (SealException e) {
                    problems.accept(String.valueOf(e.getMessage()));
                }
            }
            Set<String> done = Set.copyOf(replace(changed));
            moved.addAndGet(done.size());
            changed.stream()
                    .filter(row -> !done.contains(row.id()))
                    .forEach(row -> moved.addAndGet(replace(List.of(row)).size()));
        });
        return moved.get();
    }

    private List<String> replace(List<Row> rows) {
        return rows.isEmpty() ? List.of() : transaction((table, connection) -> table.rewrap(connection, rows));
    }

    private static String keyringKeysOf(Row row) {
        return SealedValues.keyId(String.valueOf(row.wrapped())).orElse(-1) + " "
                + row.subject().split(":", -1)[0];
    }

    /** Of the keys that are not destroyed. */
    private void eachPage(Consumer<List<Row>> visitor) {
        for (String after = "-"; ; ) {
            String from = after;
            List<Row> rows = transaction((table, connection) -> table.after(connection, from, KEYS_PER_TRANSACTION));
            if (rows.isEmpty()) {
                return;
            }
            visitor.accept(rows.stream().filter(row -> row.wrapped() != null).toList());
            after = rows.get(rows.size() - 1).id();
        }
    }

    private <T> T transaction(SubjectKeyStore.Work<T> work) {
        try {
            return store.transaction(idle.connection(), work);
        } catch (SQLException e) {
            throw new KeyStoreDown(e);
        }
    }

    private static void waitOutCaches() {
        try {
            Thread.sleep(KeyCache.LIFETIME.plus(MARGIN).toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new WaybillException(
                    "The erasure was interrupted while nodes may still have the key. Erase again.", e);
        }
    }
}
