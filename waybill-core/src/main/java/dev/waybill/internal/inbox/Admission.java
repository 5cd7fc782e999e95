package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Intake.Outcome;
import dev.waybill.internal.sealing.Outbox;
import dev.waybill.internal.store.InboxStore.Identity;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * Claims events and writes the new ones, in the open transaction. It takes claims, then senders' versions, then keys,
 * each in sorted order, so that two consumers with overlapping messages wait for each other and do not deadlock.
 */
record Admission(Store store, Outbox outbox, InboxSettings inbox, Connection connection) {

    /** One write is one statement, which the database must take in whole. */
    private static final int BYTES_PER_WRITE = 8 << 20;

    List<Outcome> admit(List<OutgoingEvent> events) throws SQLException {
        if (events.isEmpty()) {
            return List.of();
        }
        Set<Identity> unseen = claim(events);
        Outcome[] outcomes = new Outcome[events.size()];
        for (int i = 0; i < outcomes.length; i++) {
            outcomes[i] = unseen.remove(identity(events.get(i))) ? Outcome.STORED : Outcome.DUPLICATE;
        }
        if (inbox.dropStale()) {
            markStale(events, outcomes);
        }
        write(IntStream.range(0, outcomes.length)
                .filter(i -> outcomes[i] == Outcome.STORED)
                .mapToObj(events::get)
                .toList());
        return Arrays.asList(outcomes);
    }

    private Set<Identity> claim(List<OutgoingEvent> events) throws SQLException {
        List<Identity> sorted = events.stream()
                .map(Admission::identity)
                .distinct()
                .sorted(Comparator.comparing(Identity::source).thenComparing(Identity::id))
                .toList();
        return new HashSet<>(store.inboxes().claim(connection, sorted));
    }

    /** The sort is stable, so a key's events are judged as they arrived. One without key or version is never stale. */
    private void markStale(List<OutgoingEvent> events, Outcome[] outcomes) throws SQLException {
        record Versioned(int index, String source, String key, long version) {}
        List<Versioned> versioned = new ArrayList<>();
        for (int i = 0; i < outcomes.length; i++) {
            OutgoingEvent event = events.get(i);
            if (outcomes[i] == Outcome.STORED && event.key() != null && event.senderVersion() != null) {
                versioned.add(new Versioned(i, event.source(), event.key(), event.senderVersion()));
            }
        }
        versioned.sort(Comparator.comparing(Versioned::source).thenComparing(Versioned::key));
        for (Versioned each : versioned) {
            if (!store.publishing().acceptIfNewer(connection, consumer(each.source()), each.key(), each.version())) {
                outcomes[each.index()] = Outcome.STALE;
            }
        }
    }

    /** Stored, so how it is made never changes. No guard's name has a tab, and the digest fits any name and source. */
    private String consumer(String source) {
        return "inbox\t" + UUID.nameUUIDFromBytes((inbox.name() + "\0" + source).getBytes(UTF_8));
    }

    private void write(List<OutgoingEvent> events) throws SQLException {
        int from = 0;
        long bytes = 0;
        for (int i = 0; i < events.size(); i++) {
            OutgoingEvent event = events.get(i);
            bytes += event.payload().length
                    + Objects.requireNonNullElse(event.headers(), "").length();
            if (bytes >= BYTES_PER_WRITE || i == events.size() - 1) {
                if (outbox.append(connection, events.subList(from, i + 1)).isEmpty()) {
                    throw new SQLException("The database is read-only.");
                }
                from = i + 1;
                bytes = 0;
            }
        }
    }

    private static Identity identity(OutgoingEvent event) {
        return new Identity(event.source(), event.id());
    }
}
