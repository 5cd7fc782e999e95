package dev.waybill.internal.memory;

import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.StoredEvent;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The events that have committed. Any thread may use it. */
public final class MemoryLog {

    /** The source is as it is stored, with its tenant. */
    record EventId(String source, String id) {}

    /**
     * What a transaction makes of an id.
     *
     * @param event null for a cancellation
     * @param time when it is due if it waits, and otherwise when it was published, by {@link #now}
     */
    record Change(EventId id, @Nullable OutgoingEvent event, Instant time, boolean waits) {

        boolean isSent() {
            return event != null && !waits;
        }
    }

    private final Supplier<Instant> clock;
    private final List<StoredEvent> log = new ArrayList<>();
    private final Map<EventId, Change> sent = new HashMap<>();
    private final Map<EventId, Change> waiting = new LinkedHashMap<>();
    private final Map<String, Long> versions = new HashMap<>();
    private Duration skipped = Duration.ZERO;

    public MemoryLog(Supplier<Instant> clock) {
        this.clock = clock;
    }

    /** The clock's time and all that has been skipped. */
    synchronized Instant now() {
        return ahead(clock.get());
    }

    /** Turns one of the application's times, which no skip moves, into one of {@link #now}. */
    synchronized Instant ahead(Instant time) {
        return time.plus(skipped);
    }

    synchronized void skip(Duration time) {
        skipped = skipped.plus(time);
    }

    synchronized void clear() {
        log.clear();
        sent.clear();
        waiting.clear();
        versions.clear();
        skipped = Duration.ZERO;
    }

    synchronized @Nullable Change find(EventId id) {
        return sent.getOrDefault(id, waiting.get(id));
    }

    synchronized void commit(List<Change> changes) {
        for (Change change : changes) {
            waiting.remove(change.id());
            // Another thread may have sent it since this transaction looked.
            if (change.event() != null && !sent.containsKey(change.id())) {
                if (change.waits()) {
                    waiting.put(change.id(), change);
                } else {
                    send(change);
                }
            }
        }
    }

    /** The events after a position, once those that have fallen due are among them. */
    synchronized List<StoredEvent> after(int position) {
        sendDue();
        return List.copyOf(log.subList(position, log.size()));
    }

    /** Soonest first. Their time is when they are due. */
    synchronized List<StoredEvent> scheduled() {
        sendDue();
        return soonestFirst().stream()
                .map(change -> stored(Objects.requireNonNull(change.event()), 0, 0, shown(change.time())))
                .toList();
    }

    synchronized @Nullable Duration nextDueIn() {
        Instant now = now();
        sendDue();
        return waiting.isEmpty()
                ? null
                : Duration.between(now, soonestFirst().get(0).time());
    }

    /** By {@link #now}, so that skipped time counts. */
    synchronized Duration ageOf(StoredEvent event) {
        Change change = Objects.requireNonNull(sent.get(new EventId(event.source(), event.id())));
        return Duration.between(change.time(), now());
    }

    /** A copy as it would be after these changes. */
    synchronized MemoryLog with(List<Change> changes) {
        sendDue();
        MemoryLog copy = new MemoryLog(clock);
        copy.log.addAll(log);
        copy.sent.putAll(sent);
        copy.waiting.putAll(waiting);
        copy.versions.putAll(versions);
        copy.skipped = skipped;
        copy.commit(changes);
        return copy;
    }

    private void sendDue() {
        Instant now = now();
        for (Change change : soonestFirst()) {
            if (!change.time().isAfter(now)) {
                waiting.remove(change.id());
                send(change);
            }
        }
    }

    private List<Change> soonestFirst() {
        return waiting.values().stream()
                .sorted(Comparator.comparing(Change::time))
                .toList();
    }

    private void send(Change change) {
        OutgoingEvent event = Objects.requireNonNull(change.event());
        Instant time = Objects.requireNonNullElse(event.time(), shown(change.time()));
        long version = event.key() == null ? 0 : versions.merge(event.key(), 1L, Long::sum);
        sent.put(change.id(), new Change(change.id(), event, ahead(time), false));
        log.add(stored(event, log.size() + 1, version, time));
    }

    private Instant shown(Instant time) {
        return time.minus(skipped).truncatedTo(ChronoUnit.MICROS);
    }

    private static StoredEvent stored(OutgoingEvent event, long position, long version, Instant time) {
        return new StoredEvent(
                position,
                event.id(),
                event.source(),
                event.type(),
                event.key(),
                version,
                time,
                event.contentType(),
                event.headers(),
                event.payload(),
                false,
                null);
    }
}
