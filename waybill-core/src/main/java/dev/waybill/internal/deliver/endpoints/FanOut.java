package dev.waybill.internal.deliver.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.endpoints.EndpointEvents;
import dev.waybill.internal.store.DeliveryStore;
import dev.waybill.internal.store.EndpointStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.jdbc.Portions;
import dev.waybill.internal.tenancy.Tenancy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/** Writes a delivery for each endpoint that wants an event. It is for one transaction of a relay's lane. */
public final class FanOut {

    private final Store store;
    private final Tenancy tenancy;
    private final int subscription;
    private final boolean ordered;
    private final Map<String, List<TypePattern>> patterns = new HashMap<>();

    public FanOut(Store store, Tenancy tenancy, int subscription, boolean ordered) {
        this.store = store;
        this.tenancy = tenancy;
        this.subscription = subscription;
        this.ordered = ordered;
    }

    /** Returns whether any endpoint wants any of them. */
    public boolean write(Connection connection, List<StoredEvent> stored) throws SQLException {
        // A tenant that only a sender has named is nobody's, and neither is it no tenant.
        List<StoredEvent> events = stored.stream()
                .map(tenancy::shown)
                .filter(event -> event.mark().trusted())
                .toList();
        Map<String, List<EndpointStore.Wish>> wishes = store.endpoints()
                .wishes(
                        connection,
                        subscription,
                        events.stream().map(event -> event.mark().name()).collect(Collectors.toSet()));
        if (wishes.isEmpty()) {
            return false;
        }
        DeliveryStore deliveries = store.deliveries();
        Map<List<Long>, Long> existing = deliveries.existing(
                connection, events.stream().map(StoredEvent::position).toList());
        List<DeliveryStore.Owed> fresh = new ArrayList<>();
        List<Long> replayed = new ArrayList<>();
        List<Long> tested = new ArrayList<>();
        SortedSet<Long> endpoints = new TreeSet<>();
        for (StoredEvent event : events) {
            long orderKey = orderKey(event);
            for (EndpointStore.Wish wish : wishes.getOrDefault(event.mark().name(), List.of())) {
                if (EndpointEvents.isTestOf(wish.endpoint(), event)) {
                    tested.add(wish.endpoint());
                } else if (!wants(wish, event)) {
                    continue;
                }
                endpoints.add(wish.endpoint());
                Long before = existing.get(List.of(event.position(), wish.endpoint()));
                if (before != null) {
                    replayed.add(before);
                } else {
                    fresh.add(new DeliveryStore.Owed(
                            event.position(), wish.endpoint(), orderKey, event.payload().length));
                }
                if (fresh.size() == Portions.SIZE) {
                    deliveries.add(connection, fresh);
                    fresh.clear();
                }
            }
        }
        deliveries.add(connection, fresh);
        store.endpointQueues().makeDue(connection, subscription, endpoints);
        deliveries.queueAgain(connection, replayed);
        store.endpointQueues().callNow(connection, tested);
        return !endpoints.isEmpty();
    }

    private boolean wants(EndpointStore.Wish wish, StoredEvent event) {
        return event.position() > wish.after()
                && !EndpointEvents.isOwn(event.type())
                && patterns
                        .computeIfAbsent(
                                wish.patterns(),
                                text -> text.lines().map(TypePattern::parse).toList())
                        .stream()
                        .anyMatch(pattern -> pattern.matches(event.type()));
    }

    /** Two keys with one digest would only wait for each other. */
    private long orderKey(StoredEvent event) {
        String key = event.key();
        return key == null || !ordered
                ? event.position()
                : UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).getLeastSignificantBits();
    }
}
