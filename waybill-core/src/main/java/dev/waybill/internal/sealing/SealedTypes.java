package dev.waybill.internal.sealing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.background.Threads;
import dev.waybill.internal.fields.SensitiveFields;
import dev.waybill.internal.fields.StoredFields;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.SealedTypeStore;
import dev.waybill.internal.store.SealedTypeStore.Entry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What this node knows to be sensitive: what it marks itself, and what any node has told the database. Each write names
 * the revision that it was sealed by, and the database turns it away if there is a later one.
 */
public final class SealedTypes {

    /** After a type, it names the marks that hold only for its incoming events. It is stored, and no type has a space. */
    private static final String INCOMING = " (incoming)";

    private static final int MAX_NAME_BYTES = 255;
    private static final Logger log = LoggerFactory.getLogger(SealedTypes.class);
    private static final Duration BRIEFLY = Duration.ofSeconds(2);

    /**
     * The sensitive fields by type, as of a revision.
     *
     * @param incoming the same for events that come in through an inbox, where more may be sealed
     * @param unmarked types that had marks which are now forgotten, so that their envelopes can be anywhere
     */
    record View(
            long revision,
            Map<String, SensitiveFields> byType,
            Map<String, SensitiveFields> incoming,
            Set<String> unmarked) {

        @Nullable
        SensitiveFields of(String type, boolean cameIn) {
            return (cameIn ? incoming : byType).get(type);
        }
    }

    private final @Nullable SealedTypeStore store;
    private final @Nullable Connections connections;
    private final Set<Entry> own = new HashSet<>();
    private List<Entry> stored = List.of();
    private volatile View view = new View(0, Map.of(), Map.of(), Set.of());
    private volatile boolean hasUntold;
    private @Nullable FutureTask<?> exchange;

    /** A node in memory gives null for both. It knows only its own marks, and tells nobody. */
    public SealedTypes(@Nullable SealedTypeStore store, @Nullable Connections connections) {
        this.store = store;
        this.connections = connections;
    }

    /** The name of the marks that hold only for a type's incoming events, or of all its marks if that is too long. */
    public static String incoming(String type) {
        return (type + INCOMING).getBytes(UTF_8).length <= MAX_NAME_BYTES ? type + INCOMING : type;
    }

    View view() {
        return view;
    }

    /** From now on this node seals them. The database learns of them at the next exchange. */
    synchronized void mark(String type, SensitiveFields fields) {
        if (!fields.isEmpty() && own.add(new Entry(0, type, StoredFields.write(fields), StoredFields.paths(fields)))) {
            rebuild();
        }
    }

    /** Tells the database what it lacks, and learns what it has. The connection is idle, and is left so. */
    public void exchange(Connection connection) throws SQLException {
        reload(connection);
        connection.rollback();
        List<Entry> untold = untold();
        if (!untold.isEmpty() || lacksShapeChecks()) {
            requireNonNull(store).add(connection, untold);
            reload(connection);
            connection.rollback();
        }
    }

    /** Reads in the open transaction, whose snapshot may be old. */
    public void reload(Connection connection) throws SQLException {
        List<Entry> read = requireNonNull(store).read(connection);
        synchronized (this) {
            if (Entry.latest(read) > Entry.latest(stored)) {
                stored = read;
                rebuild();
            }
        }
    }

    /** For a class that is first seen when it is published. Until the database has it, each publish tries again. */
    void tellSoon() {
        if (hasUntold && store != null) {
            FutureTask<?> started = startExchange();
            if (started != null) {
                await(started);
            }
        }
    }

    /** On its own thread, because the caller holds a connection and the pool may have no other. */
    private synchronized @Nullable FutureTask<?> startExchange() {
        if (exchange != null && !exchange.isDone()) {
            return null;
        }
        exchange = new FutureTask<>(
                () -> {
                    try (Session session = requireNonNull(connections).open(Connections.PATIENCE)) {
                        exchange(session.connection());
                    } catch (SQLException | RuntimeException e) {
                        log.warn("Could not compare the sealed types with the database's: {}", ErrorText.brief(e));
                    }
                },
                null);
        Threads.factory("sealed-types").newThread(exchange).start();
        return exchange;
    }

    private static void await(FutureTask<?> exchange) {
        try {
            exchange.get(BRIEFLY.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            log.debug("The publish goes on before the database knows of its marks.", e);
        }
    }

    private synchronized boolean lacksShapeChecks() {
        return stored.stream().anyMatch(Entry::lacksShapeChecks);
    }

    private synchronized List<Entry> untold() {
        return own.stream()
                .filter(mine -> stored.stream().noneMatch(mine::saysTheSame))
                .toList();
    }

    private void rebuild() {
        List<Entry> all = Stream.concat(own.stream(), stored.stream()).toList();
        view = new View(
                Entry.latest(stored),
                StoredFields.byType(all.stream().filter(entry -> !entry.type().endsWith(INCOMING))),
                StoredFields.byType(all.stream()
                        .map(entry ->
                                new Entry(entry.revision(), entry.type().replace(INCOMING, ""), entry.fields(), null))),
                stored.stream()
                        .filter(entry -> entry.fields().isEmpty())
                        .map(Entry::type)
                        .collect(toUnmodifiableSet()));
        hasUntold = !untold().isEmpty();
    }
}
