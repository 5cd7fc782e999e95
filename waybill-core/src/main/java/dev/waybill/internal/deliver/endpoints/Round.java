package dev.waybill.internal.deliver.endpoints;

import static java.util.Objects.requireNonNull;

import dev.waybill.internal.endpoints.EndpointEvents;
import dev.waybill.internal.store.DeliveryLog;
import dev.waybill.internal.store.DeliveryStore;
import dev.waybill.internal.store.EndpointQueueStore;
import dev.waybill.internal.store.EndpointRow;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.spi.EndpointTransport;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One transaction, in which many endpoints have their turns. Each step is one statement for all of them. */
final class Round {

    /** Of the events that it reads. The endpoints that come later stay due. */
    private static final long MOST_BYTES = 4 << 20;

    /** The endpoints that have had their turns, or will never have another. */
    final Set<Long> served = new HashSet<>();

    /** The calls to begin after the commit. They have taken their capacity. */
    final List<Call> chosen = new ArrayList<>();

    /** The reason for each endpoint that it has disabled. */
    final Map<String, String> disabled = new HashMap<>();

    private final Store store;
    private final Connection connection;
    private final int subscription;
    private final Map<Long, Turn> turns = new LinkedHashMap<>();
    private final List<EndpointQueueStore.Queue> queues = new ArrayList<>();

    Round(Store store, Connection connection, int subscription) {
        this.store = store;
        this.connection = connection;
        this.subscription = subscription;
    }

    /** Begins a turn for each of the endpoints that no other transaction has. */
    void lock(Set<Long> endpoints, Turn.Rules rules, LongFunction<List<Call>> running) throws SQLException {
        List<Long> locked = store.endpointQueues().tryLock(connection, endpoints);
        Map<Long, EndpointQueueStore.Standing> standings =
                store.endpointQueues().read(connection, endpoints);
        served.addAll(locked);
        endpoints.stream().filter(id -> !standings.containsKey(id)).forEach(served::add);
        for (long id : endpoints) {
            EndpointQueueStore.Standing standing = standings.get(id);
            if (standing == null || !served.contains(id)) {
                continue;
            }
            EndpointRow endpoint = standing.endpoint();
            if (endpoint == null) {
                queues.add(new EndpointQueueStore.Queue(id, null, null, null, 0, null, null, 0, 0));
            } else {
                turns.put(id, new Turn(rules, standing.queue(), endpoint, standing.paused(), running.apply(id)));
            }
        }
    }

    void record(List<Call.Result> all) throws SQLException {
        List<Call.Result> results = all.stream()
                .filter(result -> turns.containsKey(result.call().endpoint().id()))
                .toList();
        DeliveryStore deliveries = store.deliveries();
        Map<Long, DeliveryStore.Called> pending = deliveries.called(
                connection,
                results.stream().map(result -> result.call().delivery().id()).toList());
        Map<Long, DeliveryLog.Entry> attempts = new LinkedHashMap<>();
        Map<Long, Instant> retries = new HashMap<>();
        List<Long> delivered = new ArrayList<>();
        List<Long> failed = new ArrayList<>();
        List<Long> released = new ArrayList<>();
        for (Call.Result result : results) {
            DeliveryStore.Head head = result.call().delivery();
            DeliveryStore.Called now = pending.get(head.id());
            // Otherwise it is on record already, or its id is another's since a failover.
            if (now == null
                    || now.attempts() != head.attempts()
                    || !now.queuedAt().equals(head.queuedAt())) {
                continue;
            }
            EndpointTransport.Answer answer = result.answer();
            attempts.put(
                    head.id(),
                    new DeliveryLog.Entry(
                            head.attempts() + 1,
                            result.call().chosenAt(),
                            result.took(),
                            answer.status(),
                            answer.text()));
            Turn turn = requireNonNull(turns.get(head.endpoint()));
            Instant retryAt = turn.ended(result);
            if (retryAt != null) {
                retries.put(head.id(), retryAt);
            } else {
                (answer.isSuccess() ? delivered : failed).add(head.id());
                Optional.ofNullable(now.next()).ifPresent(released::add);
            }
            disableIfDue(turn, result);
        }
        store.deliveryLog().add(connection, attempts);
        deliveries.end(connection, delivered, true);
        deliveries.end(connection, failed, false);
        deliveries.retry(connection, retries);
        deliveries.release(connection, released);
    }

    /** Returns the events of the calls that it has chosen, by their positions. */
    Map<Long, StoredEvent> choose() throws SQLException {
        DeliveryStore deliveries = store.deliveries();
        List<DeliveryStore.Wanted> wanted = new ArrayList<>();
        for (Turn turn : turns.values()) {
            if (turn.givesUp() && !deliveries.giveUp(connection, turn.endpoint.id())) {
                turn.gaveUpAll();
            }
            Optional.ofNullable(turn.wanted()).ifPresent(wanted::add);
        }
        Map<Long, List<DeliveryStore.Head>> heads = deliveries.heads(connection, wanted);
        List<Long> waiting = new ArrayList<>();
        long bytes = 0;
        for (int i = 0; i < wanted.size() && bytes < MOST_BYTES; i++) {
            long endpoint = wanted.get(i).endpoint();
            List<Call> calls =
                    requireNonNull(turns.get(endpoint)).choose(heads.getOrDefault(endpoint, List.of()), waiting);
            chosen.addAll(calls);
            bytes += calls.stream().mapToLong(call -> call.delivery().bytes()).sum();
        }
        deliveries.makeWait(connection, waiting);
        return deliveries.events(
                connection,
                chosen.stream().map(call -> call.delivery().position()).collect(Collectors.toSet()));
    }

    /** Returns when the first of its endpoints is due again, or null. */
    @Nullable
    Instant save() throws SQLException {
        for (Turn turn : turns.values()) {
            if (turn.mended) {
                store.deliveries().hurry(connection, store.deliveries().retries(connection, turn.endpoint.id()));
            }
            queues.add(turn.queue());
        }
        store.endpointQueues().save(connection, subscription, queues);
        return queues.stream()
                .map(EndpointQueueStore.Queue::dueAt)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    /** If the application is changing the endpoint just now, the next failure decides. */
    private void disableIfDue(Turn turn, Call.Result result) throws SQLException {
        String reason = turn.reasonToDisable(result);
        if (reason != null && store.endpoints().trySetDisabled(connection, turn.endpoint, reason)) {
            EndpointEvents.disabled(store, connection, turn.endpoint, reason);
            turn.disable();
            disabled.put(turn.endpoint.name(), reason);
        }
    }
}
