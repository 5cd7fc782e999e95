package dev.waybill.internal.operations;

import dev.waybill.EventSummary;
import dev.waybill.Trace;
import dev.waybill.internal.store.InboxStore.By;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.QueueStore.Entry;
import dev.waybill.internal.store.QueueStore.Label;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.TenantFilter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Traces of events, together with the messages that inboxes have set aside or dropped as stale. */
record Traces(Store store, Connection connection, TenantFilter whose) {

    Trace byId(String id, int limit) throws SQLException {
        Trace events = store.inspection(whose).traceId(connection, id, limit);
        List<Trace.Journey> all = new ArrayList<>(events.events());
        all.addAll(setAside(By.ID, id, limit));
        all.addAll(stale(By.ID, id, limit));
        return new Reports.Traced(List.copyOf(all), events.prunedUntil(), all.isEmpty() ? events.cancelledAt() : null);
    }

    Trace byKey(String key, long before, int limit) throws SQLException {
        Trace events = store.inspection(whose).traceKey(connection, key, before, limit);
        if (before != Long.MAX_VALUE) {
            return events;
        }
        List<Trace.Journey> all = new ArrayList<>(events.events());
        for (Trace.Journey dropped : stale(By.KEY, key, limit)) {
            Instant time = dropped.event().time();
            long later = all.stream()
                    .takeWhile(each -> !each.event().time().isBefore(time))
                    .count();
            all.add((int) later, dropped);
        }
        all.addAll(0, setAside(By.KEY, key, limit));
        return new Reports.Traced(List.copyOf(all), events.prunedUntil(), null);
    }

    private List<Trace.Journey> stale(By by, String value, int limit) throws SQLException {
        return store.stale().find(connection, whose, by, value, limit).stream()
                .map(drop -> stopped(drop.message(), drop.inbox(), Trace.State.STALE, drop.at(), drop.reason()))
                .toList();
    }

    private List<Trace.Journey> setAside(By by, String value, int limit) throws SQLException {
        QueueStore queues = store.queues();
        List<Entry> found = queues.search(connection, whose, by, value, limit);
        List<QueueStore.QueueKey> keys = found.stream()
                .flatMap(entry -> Stream.ofNullable(entry.label().queue()))
                .distinct()
                .toList();
        List<Entry> ends = keys.isEmpty() ? List.of() : queues.ends(connection, keys);
        return found.stream().map(entry -> setAside(entry, ends)).toList();
    }

    private static Trace.Journey setAside(Entry entry, List<Entry> ends) {
        Label label = entry.label();
        String behind = ends.stream()
                .filter(end -> entry.place() != QueueStore.NO_PLACE
                        && Objects.equals(end.label().queue(), label.queue()))
                .min(Comparator.comparingLong(Entry::place).thenComparingLong(Entry::id))
                .filter(first -> first.id() != entry.id())
                .map(first -> ", behind message " + first.id())
                .orElse("");
        EventSummary message = new Reports.Summary(
                0,
                Objects.requireNonNullElse(label.eventId(), ""),
                label.source(),
                Objects.requireNonNullElse(label.type(), ""),
                label.key(),
                0,
                Objects.requireNonNullElse(label.time(), entry.receivedAt()));
        String why = "Message " + entry.id() + behind + ". " + entry.reason();
        return stopped(message, label.inbox(), Trace.State.SET_ASIDE, entry.receivedAt(), why);
    }

    private static Trace.Journey stopped(
            EventSummary message, String inbox, Trace.State state, Instant at, String why) {
        return new Reports.Route(message, List.of(new Reports.Outcome(inbox, state, at, 0, why, null, null, null)));
    }
}
