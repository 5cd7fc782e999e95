package dev.waybill.internal.inbox;

import static dev.waybill.internal.store.QueueStore.NO_PLACE;

import dev.waybill.internal.store.IntakeStore.Identity;
import dev.waybill.internal.store.QueueStore;
import dev.waybill.internal.store.QueueStore.Cause;
import dev.waybill.internal.store.QueueStore.Entry;
import dev.waybill.internal.store.QueueStore.Label;
import dev.waybill.internal.store.QueueStore.QueueKey;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The queues of set-aside messages that one transaction's messages may have to join.
 *
 * <p>It locks each queue's last entry. A {@link Release} cannot pass that entry before this transaction ends, and looks
 * again afterwards, so it finds what is added here. Until it gets that far, neither waits for the other.
 */
final class Holds {

    private static final Comparator<Entry> ORDER =
            Comparator.comparingLong(Entry::place).thenComparingLong(Entry::id);

    private final QueueStore store;
    private final Connection connection;
    private final Map<QueueKey, Entry> first = new HashMap<>();
    private final Map<QueueKey, Entry> last = new HashMap<>();
    private final Map<Identity, List<Entry>> byIdentity = new HashMap<>();
    private final Set<QueueKey> loosened = new HashSet<>();

    Holds(QueueStore store, Connection connection) {
        this.store = store;
        this.connection = connection;
    }

    void lock(List<Label> labels) throws SQLException {
        List<QueueKey> keys = labels.stream()
                .flatMap(each -> Stream.ofNullable(each.queue()))
                .distinct()
                .toList();
        // Whoever had the lock may have added entries meanwhile, so the ends count only once they are the locked ones.
        Set<Long> locked = Set.of();
        for (Set<Long> ends = readEnds(keys); !locked.containsAll(ends); ends = readEnds(keys)) {
            locked = store.lockQueued(connection, List.copyOf(ends)) ? ends : Set.of();
        }
        List<String> ids = labels.stream()
                .flatMap(each -> Stream.ofNullable(each.eventId()))
                .distinct()
                .toList();
        store.withEventIds(connection, ids).forEach(this::index);
    }

    /** The entry that holds this message's key. */
    Optional<Entry> first(Label label) {
        return Optional.ofNullable(first.get(label.queue()));
    }

    /** A sound message with the same source and id, which is not claimed while it waits. */
    Optional<Label> waiting(Label label) {
        return namesakes(label)
                .filter(entry -> entry.cause() == Cause.WAITING)
                .map(Entry::label)
                .findFirst();
    }

    /** For a message that needs a person. A copy gets none, or it would hold the key once the original is dealt with. */
    long placeOfRefused(Label label) {
        boolean isCopy = namesakes(label)
                .map(Entry::label)
                .anyMatch(other ->
                        Objects.equals(other.queue(), label.queue()) && Objects.equals(other.type(), label.type()));
        return label.key() == null || isCopy ? NO_PLACE : end(label);
    }

    /** For a sound message, which passes if it gets none. A correction takes the place of the message that it corrects. */
    long placeOfSound(Label label) throws SQLException {
        QueueKey key = label.queue();
        Entry head = first.get(key);
        if (key == null || head == null) {
            return NO_PLACE;
        }
        Entry corrected = Stream.concat(namesakes(label), Stream.of(head))
                .filter(entry -> isCorrectedBy(entry, label))
                .findFirst()
                .orElse(null);
        if (corrected == null || !store.unqueue(connection, corrected.id())) {
            return end(label);
        }
        loosened.add(key);
        if (corrected.equals(head) && corrected.equals(last.get(key))) {
            first.remove(key);
            last.remove(key);
        }
        return corrected.equals(head) ? NO_PLACE : corrected.place();
    }

    /** Takes note of a message that this transaction has set aside. */
    void add(Entry entry) {
        if (entry.place() != NO_PLACE) {
            extend(entry);
            index(entry);
        }
    }

    /** The queues that may go on once this transaction has committed. */
    Set<QueueKey> loosened() {
        return loosened;
    }

    /** Returns the ids of the queues' last entries. */
    private Set<Long> readEnds(List<QueueKey> keys) throws SQLException {
        first.clear();
        last.clear();
        if (!keys.isEmpty()) {
            store.ends(connection, keys).forEach(this::extend);
        }
        return last.values().stream().map(Entry::id).collect(Collectors.toCollection(TreeSet::new));
    }

    private static boolean isCorrectedBy(Entry entry, Label sound) {
        Label refused = entry.label();
        if (entry.cause() == Cause.WAITING || !Objects.equals(refused.queue(), sound.queue())) {
            return false;
        }
        boolean sameVersion = refused.version() != null && refused.version().equals(sound.version());
        return Objects.equals(refused.eventId(), sound.eventId())
                || (sameVersion && (refused.type() == null || refused.type().equals(sound.type())));
    }

    private long end(Label label) {
        Entry entry = last.get(label.queue());
        return entry == null ? 1 : entry.place() + 1;
    }

    private Stream<Entry> namesakes(Label label) {
        Identity identity = label.identity();
        return identity == null ? Stream.of() : byIdentity.getOrDefault(identity, List.of()).stream();
    }

    private void extend(Entry entry) {
        QueueKey key = Objects.requireNonNull(entry.label().queue());
        first.merge(key, entry, BinaryOperator.minBy(ORDER));
        last.merge(key, entry, BinaryOperator.maxBy(ORDER));
    }

    private void index(Entry entry) {
        Identity identity = entry.label().identity();
        if (identity != null) {
            byIdentity.computeIfAbsent(identity, none -> new ArrayList<>()).add(entry);
        }
    }
}
