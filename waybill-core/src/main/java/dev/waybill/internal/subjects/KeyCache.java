package dev.waybill.internal.subjects;

import dev.waybill.SealException;
import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.fields.SealedValues;
import dev.waybill.internal.store.SubjectKeyTable.Row;
import dev.waybill.spi.Sealer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The committed keys that a node has lately read. Those that are in use are read again in the background. */
public final class KeyCache {

    /** Every release that shares a key store must agree on it, since an erasure waits for so long. */
    public static final Duration LIFETIME = Duration.ofSeconds(3);

    /** A key takes about a kilobyte. Past so many, further ones are read for each use. */
    static final int MAX_KEYS = 20_000;

    private static final Duration STEP = Duration.ofMillis(200);
    private static final Logger log = LoggerFactory.getLogger(KeyCache.class);

    private final @Nullable SubjectKeyStore store;
    final Sealer keyring;

    private final Map<String, SubjectKey> byId = new ConcurrentHashMap<>();
    private final Map<SubjectId, SubjectKey> bySubject = new ConcurrentHashMap<>();

    /** The ids to read at the next step. */
    private final Set<String> wanted = ConcurrentHashMap.newKeySet();

    /** Committed keys that have sealed something since the last step. A failover may have lost them before that. */
    private final Map<String, Row> reliedOn = new ConcurrentHashMap<>();

    private final Trouble trouble = new Trouble("read subjects' keys");
    private final AtomicBoolean resting = new AtomicBoolean(true);
    private final @Nullable Loop loop;
    private volatile boolean stopped;

    /** Without threads nothing is read in the background. Without a store, for tests, it makes the keys and keeps them. */
    public KeyCache(@Nullable SubjectKeyStore store, Sealer keyring, @Nullable Threading threading) {
        this.store = store;
        this.keyring = keyring;
        this.loop = threading == null ? null : threading.loop("subject-keys", this::step);
    }

    public boolean isBeside() {
        return store != null && store.isBeside();
    }

    boolean hasStore() {
        return store != null;
    }

    SubjectKeyStore store() {
        return Objects.requireNonNull(store);
    }

    /** Reads the keys that these payloads need, all at once. The connection to the installation is idle. */
    public void fetchFor(Connection idle, Stream<byte[]> payloads) {
        List<String> ids = payloads.flatMap(payload -> SealedValues.subjectKeyIds(payload).stream())
                .distinct()
                .filter(id -> withId(id) == null)
                .limit(MAX_KEYS)
                .toList();
        if (!ids.isEmpty()) {
            read(idle, ids);
        }
    }

    /** Makes a last step, since the keys that were used last must be checked too. */
    public void stop() {
        stopped = true;
        if (loop != null) {
            loop.awaitEnd(LIFETIME, () -> {});
        }
    }

    @Nullable
    SubjectKey withId(String id) {
        SubjectKey key = byId.get(id);
        return key != null && key.isCurrent() ? key : null;
    }

    @Nullable
    SubjectKey toSealFor(SubjectId subject) {
        SubjectKey key = store == null ? bySubject.computeIfAbsent(subject, this::lasting) : bySubject.get(subject);
        return key != null && key.isCurrent() ? key : null;
    }

    /** For a key that was read in a transaction of Waybill's own. */
    void keep(SubjectKey key) {
        if (byId.size() < MAX_KEYS || byId.containsKey(key.id())) {
            SubjectKey earlier = byId.put(key.id(), key);
            SubjectId subject = key.sealsFor();
            if (subject != null) {
                bySubject.put(subject, key);
            } else if (earlier != null && earlier.sealsFor() != null) {
                bySubject.remove(earlier.sealsFor());
            }
        }
        wake();
    }

    /** For a key that somebody else's transaction has seen or made. */
    void readSoon(String id) {
        if (loop != null && wanted.size() < MAX_KEYS) {
            wanted.add(id);
            wake();
        }
    }

    /** For a committed key that has sealed a value. */
    void reliedOn(SubjectKey key) {
        if (loop != null && !stopped && !reliedOn.containsKey(key.id())) {
            reliedOn.put(key.id(), key.row());
            wake();
        }
    }

    /** The lifetime of what is read from now on. */
    static long until() {
        return System.nanoTime() + LIFETIME.toNanos();
    }

    private SubjectKey lasting(SubjectId subject) {
        long until = System.nanoTime() + Duration.ofDays(36_500).toNanos();
        SubjectKey key = SubjectKey.of(SubjectKey.newRow(subject, keyring), keyring, until);
        byId.put(key.id(), key);
        return key;
    }

    private void wake() {
        if (loop != null && !stopped && resting.get() && resting.compareAndSet(true, false)) {
            loop.start();
            loop.wake();
        }
    }

    private long step() {
        boolean last = stopped;
        byId.values().removeIf(key -> !key.isCurrent());
        bySubject.values().removeIf(key -> !key.isCurrent());
        List<Row> relied = List.copyOf(reliedOn.values());
        relied.forEach(row -> reliedOn.remove(row.id()));
        Set<String> ids = new HashSet<>(wanted);
        wanted.removeAll(ids);
        relied.forEach(row -> ids.add(row.id()));
        try {
            Set<String> found = ids.isEmpty() ? Set.of() : read(null, List.copyOf(ids));
            relied.stream().filter(row -> !found.contains(row.id())).forEach(this::restore);
            trouble.succeeded();
        } catch (RuntimeException e) {
            relied.forEach(row -> reliedOn.put(row.id(), row));
            trouble.failed(e.getCause() instanceof SQLException cause ? cause : e);
        }
        if (last) {
            return Loop.DONE;
        }
        resting.set(true);
        if (byId.isEmpty() && wanted.isEmpty() && reliedOn.isEmpty()) {
            return Duration.ofHours(1).toNanos();
        }
        resting.set(false);
        return STEP.toNanos();
    }

    /** Returns the ids that the store has. */
    private Set<String> read(@Nullable Connection idle, List<String> ids) {
        long until = until();
        Set<String> found = new HashSet<>();
        for (Row row : store().transaction(idle, (table, connection) -> table.withIds(connection, ids))) {
            found.add(row.id());
            SubjectKey known = byId.get(row.id());
            try {
                keep(
                        known != null && known.row().equals(row)
                                ? new SubjectKey(row, known.secret(), until)
                                : SubjectKey.of(row, keyring, until));
            } catch (SealException e) {
                log.debug("A key cannot be unwrapped, and whoever needs it will be told.", e);
            }
        }
        return found;
    }

    private void restore(Row row) {
        store().transaction(null, (table, connection) -> {
            table.add(connection, store().namespace(), row);
            return true;
        });
        log.warn(
                "The key store had lost the subject's key {}, as after a failover. This node has put it back.",
                row.id());
    }
}
