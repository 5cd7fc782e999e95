package dev.waybill.internal.memory;

import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.Transaction;
import dev.waybill.internal.check.Arguments;
import dev.waybill.internal.check.Names;
import dev.waybill.internal.memory.MemoryLog.Change;
import dev.waybill.internal.memory.MemoryLog.EventId;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.sealing.PublishPipeline;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.subjects.Keys;
import dev.waybill.spi.ManagedTransaction;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What one transaction has published, which reaches the log only if it commits. */
final class MemoryTransaction implements Transaction, ManagedTransaction.Participant {

    final WatchedConnection watched;

    private final MemoryLog log;
    private final PublishPipeline pipeline;
    private final Observers observers;
    private final List<Change> changes = new ArrayList<>();
    /** How many changes there were at each. */
    private final Map<Object, Integer> savepoints = new HashMap<>();

    private boolean ended;

    MemoryTransaction(MemoryLog log, PublishPipeline pipeline, Observers observers, Supplier<Connection> connection) {
        this.log = log;
        this.pipeline = pipeline;
        this.observers = observers;
        this.watched = new WatchedConnection(connection, this);
    }

    @Override
    public Connection connection() {
        return watched.connection();
    }

    @Override
    public List<String> publishAll(Collection<?> events) {
        requireOpen("publish");
        List<OutgoingEvent> prepared = pipeline.prepare(events, Keys.Held.NOTHING);
        write(prepared);
        return OutgoingEvent.ids(prepared);
    }

    @Override
    public boolean publishIfNew(Object event) {
        requireOpen("publish");
        return write(pipeline.prepareWithOwnId(event, Keys.Held.NOTHING));
    }

    @Override
    public boolean cancel(String id) {
        return move(null, id, null);
    }

    @Override
    public boolean cancel(String source, String id) {
        return move(required("source", source), id, null);
    }

    @Override
    public boolean reschedule(String id, Instant due) {
        return move(null, id, Arguments.time("due time", due));
    }

    @Override
    public boolean reschedule(String source, String id, Instant due) {
        return move(required("source", source), id, Arguments.time("due time", due));
    }

    @Override
    public void afterSavepoint(Object savepoint) {
        savepoints.put(savepoint, changes.size());
    }

    /** One that it has not heard of was set before anything was published. */
    @Override
    public void rollingBackTo(Object savepoint) {
        keepFirst(Math.min(changes.size(), savepoints.getOrDefault(savepoint, 0)));
    }

    @Override
    public void beforeCommit() {
        watched.rethrowRefusal();
        for (Change change : changes) {
            OutgoingEvent event = change.event();
            if (event != null) {
                // Nothing is locked, so another thread may have used the id meanwhile.
                isRepeat(event, log.find(change.id()));
            }
        }
    }

    @Override
    public void committed() {
        afterEnd(true);
    }

    @Override
    public void afterEnd(boolean committed) {
        if (committed && !ended) {
            log.commit(changes);
        }
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }

    boolean writesTo(MemoryLog other) {
        return log.equals(other);
    }

    /** The log as this transaction sees it. */
    MemoryLog view() {
        return log.with(changes);
    }

    /** All of them or none. False if all were repeats. */
    private boolean write(List<OutgoingEvent> events) {
        int before = changes.size();
        try {
            events.forEach(this::add);
        } catch (IllegalArgumentException e) {
            keepFirst(before);
            throw e;
        }
        events.forEach(event -> observers.published(event.type()));
        return changes.size() > before;
    }

    private void add(OutgoingEvent event) {
        EventId id = new EventId(event.source(), event.id());
        if (!event.ownId() || !isRepeat(event, find(id))) {
            Instant due = event.dueAt();
            Instant time = due != null
                    ? log.ahead(due)
                    : log.now().plus(Objects.requireNonNullElse(event.delay(), Duration.ZERO));
            changes.add(new Change(id, event, time, event.isScheduled()));
        }
    }

    /** Refuses an id that has gone out with another type or key. */
    private static boolean isRepeat(OutgoingEvent event, @Nullable Change earlier) {
        if (earlier == null || !earlier.isSent()) {
            return false;
        }
        if (!Arrays.equals(Objects.requireNonNull(earlier.event()).fingerprint(), event.fingerprint())) {
            throw event.idIsReused();
        }
        return true;
    }

    /** Without a time, it cancels. A null source stands for the node's. */
    private boolean move(@Nullable String source, String eventId, @Nullable Instant due) {
        requireOpen(due == null ? "cancel" : "reschedule");
        EventId id = new EventId(pipeline.storedSource(source), Names.identifier("event id", eventId));
        Change found = find(id);
        if (found == null || !found.waits()) {
            return false;
        }
        changes.add(
                due == null
                        ? new Change(id, null, found.time(), false)
                        : new Change(id, found.event(), log.ahead(due), true));
        return true;
    }

    private @Nullable Change find(EventId id) {
        for (int i = changes.size() - 1; i >= 0; i--) {
            if (changes.get(i).id().equals(id)) {
                return changes.get(i);
            }
        }
        return log.find(id);
    }

    private void keepFirst(int count) {
        changes.subList(count, changes.size()).clear();
    }

    private void requireOpen(String verb) {
        if (ended) {
            throw new IllegalStateException(
                    "Cannot " + verb + ": this transaction has ended. Do it inside the call that was given it.");
        }
    }
}
