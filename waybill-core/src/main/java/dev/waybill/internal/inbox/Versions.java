package dev.waybill.internal.inbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.store.IntakeStore.Latest;
import dev.waybill.internal.store.IntakeStore.VersionKey;
import dev.waybill.internal.store.OutgoingEvent;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.Reports;
import dev.waybill.internal.store.StaleStore.Drop;
import dev.waybill.internal.store.Store;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells stale messages from new ones. Versions order a key's messages, since the clocks of a sender's nodes can disagree.
 * But a message that is later than all before it, and has no higher version, shows that the sender's versions have started
 * again. What is earlier than that message belongs to the history that the sender lost.
 */
record Versions(Store store, Connection connection, Instant now) {

    /** Judges a key's messages as they arrived. It records the stale ones, and returns their indexes. */
    BitSet dropStale(List<Candidate> candidates) throws SQLException {
        BitSet stale = new BitSet();
        List<VersionKey> keys = candidates.stream()
                .flatMap(each -> Stream.ofNullable(keyOf(each)))
                .distinct()
                .sorted(Comparator.comparing(VersionKey::consumer).thenComparing(VersionKey::key))
                .toList();
        if (keys.isEmpty()) {
            return stale;
        }
        Map<VersionKey, Latest> stored = store.intake().lockVersions(connection, keys);
        Map<VersionKey, Latest> changed = new HashMap<>();
        List<Drop> drops = new ArrayList<>();
        for (int i = 0; i < candidates.size(); i++) {
            Candidate each = candidates.get(i);
            VersionKey key = keyOf(each);
            if (key != null) {
                Latest latest = dated(changed.getOrDefault(key, stored.get(key)), each.event(), key);
                String reason = latest == null ? null : whyStale(latest, each.event());
                if (reason == null) {
                    changed.put(key, after(latest, each.event()));
                } else {
                    stale.set(i);
                    drops.add(drop(each, reason));
                }
            }
        }
        if (!changed.isEmpty()) {
            store.intake().saveVersions(connection, changed);
        }
        if (!drops.isEmpty()) {
            store.stale().add(connection, drops);
        }
        return stale;
    }

    private static @Nullable String whyStale(Latest latest, OutgoingEvent event) {
        long version = Objects.requireNonNull(event.senderVersion());
        Instant time = event.time();
        if (time != null && latest.restartedAt() != null && time.isBefore(latest.restartedAt())) {
            return "Its version, " + version + ", is from before its sender's versions started again at "
                    + latest.restartedAt() + ".";
        }
        return version > latest.version() || (time != null && latest.time() != null && time.isAfter(latest.time()))
                ? null
                : "Its version is " + version + ", and the inbox already had version " + latest.version() + ".";
    }

    private Latest after(@Nullable Latest latest, OutgoingEvent event) {
        long version = Objects.requireNonNull(event.senderVersion());
        Instant time = Objects.requireNonNullElse(event.time(), now);
        if (latest == null) {
            return new Latest(version, time, null);
        }
        return new Latest(
                version,
                latest.time() != null && latest.time().isAfter(time) ? latest.time() : time,
                version > latest.version() ? latest.restartedAt() : time);
    }

    /** A version that was stored before migration 2 has no time, so its event is asked. */
    private @Nullable Latest dated(@Nullable Latest latest, OutgoingEvent event, VersionKey key) throws SQLException {
        if (latest == null || latest.time() != null) {
            return latest;
        }
        Instant time = store.stale()
                .timeOf(connection, event.source(), key.key(), latest.version())
                .orElse(null);
        return new Latest(latest.version(), time, latest.restartedAt());
    }

    private Drop drop(Candidate candidate, String reason) {
        OutgoingEvent event = candidate.event();
        Instant time = Objects.requireNonNullElse(event.time(), now);
        return new Drop(
                candidate.inbox(),
                new Reports.Summary(0, event.id(), event.source(), event.type(), event.key(), 0, time),
                now,
                reason);
    }

    /**
     * Null for a message that is never stale. The consumer is stored, so how it is made never changes. No guard's name has
     * a tab, and the digest fits any name and source.
     */
    private static @Nullable VersionKey keyOf(Candidate candidate) {
        QueueStore.Label label = candidate.label();
        if (!candidate.dropStale() || label.key() == null || label.version() == null) {
            return null;
        }
        UUID digest = UUID.nameUUIDFromBytes((candidate.inbox() + "\0" + label.source()).getBytes(UTF_8));
        return new VersionKey("inbox\t" + digest, label.key());
    }
}
