package dev.waybill.internal.subscription;

import dev.waybill.SetupException;
import dev.waybill.Status;
import dev.waybill.internal.check.SetupMistake;
import dev.waybill.internal.store.BucketRange;
import dev.waybill.internal.store.SubscriptionStore;
import dev.waybill.internal.store.SubscriptionStore.Known;
import dev.waybill.internal.store.TenantFilter;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;

/** Records a node's subscriptions, all or none. It only ever adds names, types and lanes. */
public final class Registrar {

    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(5);

    private final SubscriptionStore store;
    private final Connection connection;

    public Registrar(SubscriptionStore store, Connection connection) {
        this.store = store;
        this.connection = connection;
    }

    /** Whether registering would add a type, in which case what was published before matters. */
    public boolean addsTypes(List<Subscription> subscriptions) throws SQLException {
        try {
            for (Subscription subscription : subscriptions) {
                List<Known> known = store.find(connection, subscription.allNames());
                if (known.isEmpty() || !newPatterns(subscription, known.get(0)).isEmpty()) {
                    return true;
                }
            }
            return false;
        } finally {
            connection.rollback();
        }
    }

    /** Returns the subscriptions by their ids. */
    public Map<Integer, Subscription> register(List<Subscription> subscriptions) throws SQLException {
        return store.withRegistry(connection, () -> registerAll(subscriptions));
    }

    private Map<Integer, Subscription> registerAll(List<Subscription> subscriptions) throws SQLException {
        Map<Integer, Subscription> registered = new LinkedHashMap<>();
        List<String> undecided = new ArrayList<>();
        for (Subscription subscription : subscriptions) {
            Known known = findOrCreate(subscription);
            Subscription rival = registered.put(known.id(), subscription);
            if (rival != null) {
                throw new SetupException("The listeners " + rival.name() + " and " + subscription.name()
                        + " are one subscription, which was renamed. Give the new one a name never used before.");
            }
            if (!addTypes(subscription, known)) {
                undecided.add(subscription.name());
            }
            growLanes(known, subscription);
        }
        if (!undecided.isEmpty()) {
            throw new SetupMistake(
                    SetupMistake.Kind.START_UNDECIDED,
                    undecided.get(0),
                    "Events that " + String.join(" and ", undecided) + " would now get were published"
                            + " before this start. Leaving them out could lose effects, and applying them could repeat some.",
                    "Set startFrom to beginning, now or a time. If the subscription was only renamed, set formerly"
                            + " to its old name instead. In Java: Listener.named(\"" + undecided.get(0)
                            + "\").startFrom(StartFrom.beginning()).");
        }
        return registered;
    }

    private Known findOrCreate(Subscription subscription) throws SQLException {
        List<Known> found = store.find(connection, subscription.allNames());
        if (found.size() > 1) {
            throw new SetupException("The subscription " + subscription.name() + " cannot take over "
                    + subscription.terms().formerNames() + ": " + found.get(0).name() + " and "
                    + found.get(1).name()
                    + " each have their own progress. Remove formerly, or choose a name never used before.");
        }
        if (found.isEmpty()) {
            store.create(connection, subscription.name(), subscription.kind(), subscription.wantsIncoming());
            found = store.find(connection, List.of(subscription.name()));
        }
        Known known = found.get(0);
        if (known.kind() != subscription.kind()) {
            throw new SetupException("The subscription " + subscription.name() + " is stored as "
                    + known.kind().name().toLowerCase(Locale.ROOT) + ", and cannot change its kind."
                    + " Give it a new name with a startFrom, and remove the old subscription once it has no backlog.");
        }
        if (known.wantsIncoming() != subscription.wantsIncoming()) {
            throw new SetupException("The subscription " + subscription.name() + " is stored as "
                    + (known.wantsIncoming() ? "including" : "leaving out") + " events that came in through an inbox,"
                    + " and cannot change that. Give it a new name with a startFrom, and remove the old subscription"
                    + " once it has no backlog.");
        }
        Duration patience = subscription.timeout().multipliedBy(2);
        store.setPatience(connection, known.id(), patience.compareTo(LEAST_PATIENCE) < 0 ? LEAST_PATIENCE : patience);
        store.addNames(connection, known.id(), subscription.allNames());
        if (subscription.terms().formerNames().contains(known.name())) {
            store.rename(connection, known.id(), subscription.name());
        }
        return known;
    }

    /** False if the log holds events of the new types and the user has not said what to do about them. */
    private boolean addTypes(Subscription subscription, Known known) throws SQLException {
        List<String> patterns = newPatterns(subscription, known);
        if (patterns.isEmpty()) {
            return true;
        }
        // With the lanes locked, no cursor can pass the head before it knows the new types.
        store.lockLanes(connection, known.id());
        long head = store.head(connection);
        History history = subscription.terms().history();
        Instant since = history.since();
        if (since != null && since.isAfter(store.now(connection))) {
            throw new SetupException("The subscription " + subscription.name() + " is to start from " + since
                    + ", which is in the future. Give an earlier time, or start from now.");
        }
        OptionalLong first = history.decided() && since == null
                ? OptionalLong.empty()
                : store.firstNewlyWanted(connection, known.id(), patterns, since, head);
        if (first.isPresent() && !history.decided()) {
            return false;
        }
        if (known.lanes() == 0) {
            long position = first.isPresent() ? first.getAsLong() - 1 : head;
            store.createLanes(connection, known.id(), BucketRange.ALL.split(subscription.lanes()), position);
        } else if (first.isPresent() && since != null) {
            store.parkPassed(connection, known.id(), patterns, since, subscription.ordered());
        }
        store.addPatterns(connection, known.id(), patterns, head, since);
        // That tries a FAILED event again, which only a person may decide for a listener.
        if (first.isPresent() && subscription.kind() == Status.Kind.RELAY) {
            store.reorder(connection, known.id(), TenantFilter.ALL);
        }
        return true;
    }

    /** Halves the widest lasting lane until there are so many, and raises the slots. The caller holds the lanes. */
    public void grow(Known known, int lanes, int slots) throws SQLException {
        for (int count = known.lanes(); count < lanes; count++) {
            store.addLane(
                    connection, known.id(), BucketRange.middleOfWidest(store.lastingLanes(connection, known.id())));
        }
        if (slots > known.slots()) {
            store.setSlots(connection, known.id(), slots);
        }
    }

    /** A start never takes back what an operator or another node has allowed. A new subscription has its lanes. */
    private void growLanes(Known known, Subscription subscription) throws SQLException {
        int lanes = known.lanes() == 0 ? 0 : subscription.lanes();
        int slots = known.slots() > 0 ? subscription.lanes() : subscription.slots();
        if (lanes > known.lanes() || slots > known.slots()) {
            store.lockLanes(connection, known.id());
            grow(known, lanes, slots);
        }
    }

    private static List<String> newPatterns(Subscription subscription, Known known) {
        return subscription.routes().patterns().stream()
                .filter(pattern -> !known.patterns().contains(pattern))
                .toList();
    }
}
