package dev.waybill.internal.deliver.endpoints;

import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.background.Trouble;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.jdbc.Session;
import dev.waybill.internal.store.EndpointQueueStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.spi.EndpointTransport;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One relay's calls to its endpoints in one database. It repeats a {@link Round}, and begins the calls that each has chosen. */
final class EndpointDispatcher {

    private static final Logger log = LoggerFactory.getLogger(EndpointDispatcher.class);

    private static final int MOST_DUE_IN_A_ROUND = 200;

    /** Dead endpoints fail and fall due all the time. They get so many turns so often, or the sound ones would wait for theirs. */
    private static final int MOST_FAILING_IN_A_ROUND = 16;

    private static final Duration FAILING_INTERVAL = Duration.ofMillis(40);

    private static final int MOST_PASSED_OVER = 20_000;

    /** For endpoints that another transaction has. */
    private static final Duration LOOK_AGAIN = Duration.ofMillis(2);

    /** Nothing announces that another database's calls have ended, and given back their capacity. */
    private static final Duration WHILE_FULL = Duration.ofMillis(50);

    /** Nor that another node has died. */
    private static final Duration WHILE_OWED = Duration.ofSeconds(1);

    final Loop loop;

    private final int id;
    private final RelaySubscription relay;
    private final EndpointTransport.Options options;
    private final EndpointWorkers.Context context;
    private final Store store;
    private final Capacity capacity;
    private final Caller caller;
    private final Trouble trouble;
    private final Backoff outage = Backoff.forOutage();
    private final long node = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    private final Queue<Call.Result> arrived = new ConcurrentLinkedQueue<>();
    private final Map<Long, List<Call>> running = new HashMap<>();
    private final List<Call.Result> unrecorded = new ArrayList<>();

    /** The endpoints that this node owes a turn, whatever their rows say: they have results, or a lease and no call. */
    private final Set<Long> owedTurns = new LinkedHashSet<>();

    /** Due endpoints that another transaction has. While more are due, the next look goes past them. */
    private final Set<Long> passedOver = new HashSet<>();

    private final AtomicBoolean prompted = new AtomicBoolean();
    private volatile boolean stopping;
    private long restUntil = System.nanoTime();
    private long roundAt = restUntil;
    private long failingAt = restUntil;

    EndpointDispatcher(
            int id,
            RelaySubscription relay,
            EndpointTransport transport,
            EndpointWorkers.Context context,
            Capacity capacity,
            Threading threading) {
        this.id = id;
        this.relay = relay;
        this.options = transport.options();
        this.context = context;
        this.store = context.store();
        this.capacity = capacity;
        this.caller = new Caller(id, transport, context.pipeline());
        this.trouble = new Trouble("deliver to the endpoints of " + relay.name());
        this.loop = threading.loop("endpoints", this::step);
    }

    Stream<String> problems() {
        return Stream.concat(trouble.problem().stream(), caller.problem().stream());
    }

    /** There may be work for a sound endpoint. */
    void wake() {
        prompted.set(true);
        loop.wake();
    }

    /** It begins no more calls, and ends once they are recorded. It does not wait for those to failing endpoints. */
    void stop() {
        stopping = true;
        loop.wake();
    }

    private long step() {
        takeResults();
        if (stopping && owedTurns.isEmpty()) {
            boolean done = running.values().stream().flatMap(List::stream).allMatch(Call::failing);
            return done ? Loop.DONE : Long.MAX_VALUE;
        }
        if (restUntil - System.nanoTime() > 0) {
            return Math.max(0, restUntil - System.nanoTime());
        }
        long now = System.nanoTime();
        long wait = Math.min(roundAt - now, unrecorded.isEmpty() ? Long.MAX_VALUE : failingAt - now);
        if (!prompted.getAndSet(false) && !stopping && wait > 0) {
            return wait;
        }
        roundAt = now;
        try (Session session = context.connections().open(Connections.PATIENCE)) {
            session.workOrDestroy(this::round);
            trouble.succeeded();
            outage.reset();
            return stopping && !owedTurns.isEmpty() ? LOOK_AGAIN.toNanos() : 0;
        } catch (SQLException | RuntimeException | Error e) {
            trouble.failed(e);
            restUntil = System.nanoTime() + outage.next().toNanos();
            return 0;
        }
    }

    private void takeResults() {
        for (Call.Result result = arrived.poll(); result != null; result = arrived.poll()) {
            Call call = result.call();
            long endpoint = call.endpoint().id();
            running.computeIfPresent(endpoint, (same, calls) -> {
                calls.remove(call);
                return calls.isEmpty() ? null : calls;
            });
            unrecorded.add(result);
            owedTurns.add(endpoint);
        }
    }

    private void round(Connection connection) throws SQLException {
        long began = System.nanoTime();
        Round round = new Round(store, connection, id);
        Map<Long, StoredEvent> events = new HashMap<>();
        Duration wait;
        boolean mayBegin = false;
        try {
            wait = store.dialect().transaction(connection, () -> giveTurns(connection, round, events));
            unrecorded.removeIf(
                    result -> round.served.contains(result.call().endpoint().id()));
            owedTurns.removeAll(round.served);
            announce(round.disabled);
            context.pipeline().expect(connection, events.values().stream());
            if (caller.opens()) {
                context.pipeline().fetchKeys(connection, events.values().stream());
            }
            if (!round.chosen.isEmpty() && System.nanoTime() - began > Turn.TIME_TO_BEGIN.toNanos()) {
                throw new SQLException(
                        "The database took so long that the calls' leases would not have outlasted them.");
            }
            mayBegin = true;
        } finally {
            for (Call call : round.chosen) {
                if (mayBegin) {
                    begin(call, events.get(call.delivery().position()));
                } else {
                    capacity.giveBack(call);
                    owedTurns.add(call.endpoint().id());
                }
            }
        }
        roundAt = System.nanoTime() + wait.toNanos();
    }

    private Duration giveTurns(Connection connection, Round round, Map<Long, StoredEvent> events) throws SQLException {
        boolean failingToo = stopping || System.nanoTime() - failingAt >= 0;
        if (failingToo) {
            failingAt = System.nanoTime() + FAILING_INTERVAL.toNanos();
        }
        int sound = !stopping && capacity.hasRoom(false) ? MOST_DUE_IN_A_ROUND : 0;
        int failing = !stopping && failingToo && capacity.hasRoom(true) ? MOST_FAILING_IN_A_ROUND : 0;
        EndpointQueueStore.Outlook outlook =
                store.endpointQueues().look(connection, id, node, passedOver, sound, failing);
        Set<Long> endpoints = new LinkedHashSet<>(outlook.due());
        addOwed(endpoints, failingToo);
        Duration wait = outlook.anyOwed() ? WHILE_OWED : Duration.ofDays(1);
        if (!failingToo && outlook.anyFailingOwed()) {
            wait = Duration.ofNanos(failingAt - System.nanoTime());
        }
        wait = shorter(wait, until(outlook.now(), outlook.next()));
        if (!endpoints.isEmpty()) {
            Turn.Rules rules = new Turn.Rules(options, relay.retry(), capacity, node, outlook.now());
            round.lock(endpoints, rules, endpoint -> running.getOrDefault(endpoint, List.of()));
            round.record(unrecorded);
            if (!stopping) {
                events.putAll(round.choose());
            }
            wait = shorter(wait, until(outlook.now(), round.save()));
        }
        outlook.due().stream()
                .filter(endpoint -> !round.served.contains(endpoint))
                .forEach(passedOver::add);
        wait = passedOver.isEmpty() && round.served.containsAll(endpoints) ? wait : shorter(wait, LOOK_AGAIN);
        if (!until(outlook.now(), outlook.next()).isZero() || passedOver.size() > MOST_PASSED_OVER) {
            passedOver.clear();
        }
        return capacity.hasRoom(false) ? wait : WHILE_FULL;
    }

    /** One whose calls have all failed waits for the failing endpoints' round, which is longer if it is a long one anyway. */
    private void addOwed(Set<Long> endpoints, boolean failingToo) {
        takeResults();
        Map<Long, Boolean> succeeded = new HashMap<>();
        unrecorded.forEach(result ->
                succeeded.merge(result.call().endpoint().id(), result.answer().isSuccess(), Boolean::logicalOr));
        owedTurns.stream()
                .filter(endpoint -> succeeded.getOrDefault(endpoint, true))
                .forEach(endpoints::add);
        if (failingToo) {
            owedTurns.stream()
                    .filter(endpoint -> !succeeded.getOrDefault(endpoint, true))
                    .limit(Math.max(MOST_FAILING_IN_A_ROUND, endpoints.size()))
                    .forEach(endpoints::add);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The caller's result never fails.
    private void begin(Call call, @Nullable StoredEvent event) {
        running.computeIfAbsent(call.endpoint().id(), endpoint -> new ArrayList<>())
                .add(call);
        caller.begin(call, event).thenAccept(result -> {
            capacity.giveBack(call);
            arrived.add(result);
            if (result.answer().isSuccess()) {
                prompted.set(true);
            }
            loop.wake();
        });
    }

    private void announce(Map<String, String> disabled) {
        disabled.forEach((endpoint, reason) ->
                log.info("The endpoint {} of {} is disabled. {}", endpoint, relay.name(), reason));
        if (!disabled.isEmpty()) {
            context.pollEverywhere().run();
        }
    }

    private static Duration until(Instant now, @Nullable Instant time) {
        return time == null ? Duration.ofDays(1) : time.isAfter(now) ? Duration.between(now, time) : Duration.ZERO;
    }

    private static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }
}
