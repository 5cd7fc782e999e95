package dev.waybill.internal.deliver.endpoints;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.internal.check.TypePattern;
import dev.waybill.internal.endpoints.EndpointEvents;
import dev.waybill.internal.store.DeliveryStore;
import dev.waybill.internal.store.EndpointStore;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.store.TenantMark;
import dev.waybill.internal.tenancy.Tenancy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/** Writes a delivery for each endpoint that wants an event. It is for one page, in the transaction of a relay's lane. */
public final class FanOut {

    /** A page's further events wait for the next transaction, since each may be for thousands of endpoints. */
    private static final int FULL = 10_000;

    private final Store store;
    private final Connection connection;
    private final Tenancy tenancy;
    private final LaneRef lane;
    private final Map<String, List<EndpointStore.Wish>> wishes;
    private final Map<String, List<TypePattern>> patterns = new HashMap<>();
    private final List<DeliveryStore.Owed> owed = new ArrayList<>();
    private final List<Long> tested = new ArrayList<>();

    public FanOut(Store store, Connection connection, Tenancy tenancy, LaneRef lane, Page page) throws SQLException {
        this.store = store;
        this.connection = connection;
        this.tenancy = tenancy;
        this.lane = lane;
        Set<String> tenants = page.entries().stream()
                .map(entry -> tenancy.shown(entry.event()).mark().name())
                .collect(Collectors.toSet());
        this.wishes = store.endpoints().wishes(connection, lane.subscription(), tenants);
    }

    public void add(StoredEvent event) {
        TenantMark mark = tenancy.shown(event).mark();
        // A tenant that only a sender has named is nobody's, and neither is it no tenant.
        if (!mark.trusted()) {
            return;
        }
        long orderKey = orderKey(event);
        for (EndpointStore.Wish wish : wishes.getOrDefault(mark.name(), List.of())) {
            boolean test = EndpointEvents.isTestOf(wish.endpoint(), event);
            if (test || wants(wish, event)) {
                owed.add(new DeliveryStore.Owed(event.position(), wish.endpoint(), orderKey, event.payload().length));
            }
            if (test) {
                tested.add(wish.endpoint());
            }
        }
    }

    public boolean isFull() {
        return owed.size() >= FULL;
    }

    /** Returns whether any endpoint wants any of the events. */
    public boolean write() throws SQLException {
        if (owed.isEmpty()) {
            return false;
        }
        DeliveryStore deliveries = store.deliveries();
        Map<List<Long>, Long> existing = deliveries.existing(
                connection,
                owed.stream().map(DeliveryStore.Owed::position).distinct().toList());
        List<DeliveryStore.Owed> fresh = new ArrayList<>();
        List<Long> replayed = new ArrayList<>();
        SortedSet<Long> endpoints = new TreeSet<>();
        for (DeliveryStore.Owed each : owed) {
            endpoints.add(each.endpoint());
            Optional.ofNullable(existing.get(List.of(each.position(), each.endpoint())))
                    .ifPresentOrElse(replayed::add, () -> fresh.add(each));
        }
        deliveries.add(connection, fresh);
        store.endpointQueues().makeDue(connection, lane.subscription(), endpoints);
        deliveries.queueAgain(connection, replayed);
        store.endpointQueues().endBackoff(connection, tested);
        return true;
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
        String key = TenantMark.plainKey(event.source(), event.key());
        return key == null || !lane.ordered()
                ? event.position()
                : UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).getLeastSignificantBits();
    }
}
