package dev.waybill.internal.inbox;

import dev.waybill.WaybillException;
import dev.waybill.internal.background.BatchSize;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.RetryingSession;
import dev.waybill.internal.sealing.NoKeys;
import dev.waybill.internal.sealing.Resealing;
import dev.waybill.internal.sealing.SealedTypes;
import dev.waybill.internal.store.InboxStore;
import dev.waybill.internal.store.InboxStore.Kept;
import dev.waybill.internal.store.IndexRow;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.PublishStore.Appended;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.QueueStore.Cause;
import dev.waybill.internal.store.QueueStore.Entry;
import dev.waybill.internal.store.SealedTypeStore;
import dev.waybill.internal.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets the messages at the front of a queue go on, as far as the next that needs a person. It commits a page at a time,
 * and new messages join the queue until it is empty, so it can stop anywhere and anyone can go on with it.
 */
public final class Release {

    private static final int PAGE = 500;

    private final Store store;
    private final @Nullable Resealing resealing;
    private final BatchSize size = new BatchSize(PAGE);

    /** Without a node there is no resealing. */
    public Release(Store store, @Nullable Resealing resealing) {
        this.store = store;
        this.resealing = resealing;
    }

    /** Goes on until each queue is empty or held again. */
    public void run(Connections connections, Collection<QueueStore.QueueKey> queues) {
        try (RetryingSession session = new RetryingSession(connections, Connections.PATIENCE)) {
            for (QueueStore.QueueKey queue : queues) {
                boolean more = true;
                while (more) {
                    more = step(session, queue);
                }
            }
        } catch (SQLException e) {
            throw new WaybillException(
                    "The change is made, but the messages that waited for it could not go on yet. A running node will"
                            + " see to them. " + e.getMessage(),
                    e);
        }
    }

    /** Finds the queues that nothing holds any longer. The connection is idle, and is left so. */
    public List<QueueStore.QueueKey> unblocked(Connection connection) throws SQLException {
        return store.intake()
                .inTransaction(connection, start -> start.anySetAside() ? queues().unblocked(connection) : List.of());
    }

    /**
     * Commits one page, and returns whether to look again. The retries also cover a deadlock with one of the
     * application's transactions, which share its keys.
     */
    public boolean step(RetryingSession session, QueueStore.QueueKey queue) throws SQLException {
        boolean more = session.run(
                size,
                connection -> store.intake().inTransaction(connection, start -> page(connection, start.now(), queue)));
        size.succeeded();
        return more;
    }

    private boolean page(Connection connection, Instant now, QueueStore.QueueKey queue) throws SQLException {
        List<Entry> front = queues().front(connection, queue, size.get());
        List<Long> ids = waitingAmong(front);
        if (ids.isEmpty()) {
            return !front.isEmpty() && passOverIfRepeat(connection, front.get(0));
        }
        if (!queues().lockQueued(connection, ids)) {
            return true;
        }
        InboxStore inboxes = store.inboxes();
        List<Candidate> candidates = sealed(connection, ids, inboxes.findAll(connection, ids));
        // Their age was judged when they came.
        Claims claims = new Claims(store.intake(), connection, Instant.MIN);
        claims.take(candidates);
        List<Candidate> passed = new ArrayList<>();
        int done = 0;
        for (Candidate each : candidates) {
            Claims.Verdict verdict = claims.judge(each);
            if (verdict == Claims.Verdict.KNOWN_ID) {
                queues().setCause(connection, ids.get(done), Cause.KNOWN_ID, Claims.KNOWN_ID);
                break;
            }
            if (verdict == Claims.Verdict.NEW) {
                claims.keep(each);
                passed.add(each);
            }
            done++;
        }
        claims.settle();
        new Storing(store, connection, now, this::append).store(passed);
        inboxes.remove(connection, ids.subList(0, done));
        return done == ids.size();
    }

    private List<Long> waitingAmong(List<Entry> front) {
        List<Long> ids = new ArrayList<>();
        long bytes = 0;
        for (Entry entry : front) {
            if (entry.cause() != Cause.WAITING || bytes >= size.scale(Storing.BYTES_PER_WRITE)) {
                break;
            }
            ids.add(entry.id());
            bytes += entry.bodyBytes();
        }
        return ids;
    }

    /** Two consumers can set the same message aside at once, and neither then knows its own for a copy. */
    private boolean passOverIfRepeat(Connection connection, Entry first) throws SQLException {
        Claims claims = new Claims(store.intake(), connection, Instant.MIN);
        claims.lookUp(List.of(first.label()));
        boolean repeat = claims.isRepeat(first.label());
        if (repeat) {
            queues().unqueue(connection, first.id());
        }
        return repeat;
    }

    /** Stops at an event whose type was marked while it waited, unless this node can seal it. Another node's pruning will. */
    private List<Candidate> sealed(Connection connection, List<Long> ids, List<Kept> messages) throws SQLException {
        List<SealedTypeStore.Entry> marks = store.sealedTypes().read(connection);
        if (resealing != null) {
            resealing.reload(connection);
        }
        List<Candidate> candidates = new ArrayList<>();
        for (Kept kept : messages) {
            Candidate candidate = Waiting.restore(kept).orElseThrow();
            OutgoingEvent event = candidate.event();
            if (!isMarkedSince(event, marks)) {
                event = event.sealed(event.payload(), SealedTypeStore.Entry.latest(marks), event.indexEntries());
            } else if (resealing == null) {
                break;
            } else {
                try {
                    event = resealing.upToDate(connection, event);
                } catch (NoKeys e) {
                    break;
                } catch (IllegalArgumentException e) {
                    String reason = Objects.requireNonNullElse(e.getMessage(), "It cannot be sealed.");
                    queues().setCause(connection, ids.get(candidates.size()), Cause.REFUSED, reason);
                    break;
                }
            }
            candidates.add(candidate.with(event));
        }
        return candidates;
    }

    private static boolean isMarkedSince(OutgoingEvent event, List<SealedTypeStore.Entry> marks) {
        return marks.stream()
                .anyMatch(mark -> mark.revision() > event.revision()
                        && (mark.type().equals(event.type())
                                || mark.type().equals(SealedTypes.incoming(event.type()))));
    }

    private Optional<Appended> append(Connection connection, List<OutgoingEvent> events) throws SQLException {
        Optional<Appended> appended = store.publishing().append(connection, events);
        if (appended.isEmpty()) {
            throw new SQLException("The database is read-only, or a type has been marked sensitive just now.");
        }
        List<IndexRow> entries = events.stream()
                .flatMap(event ->
                        event.indexEntries().stream().map(entry -> new IndexRow(event.id(), event.source(), entry)))
                .toList();
        if (!entries.isEmpty()) {
            store.publishing().index(connection, entries);
        }
        return appended;
    }

    private QueueStore queues() {
        return store.queues();
    }
}
