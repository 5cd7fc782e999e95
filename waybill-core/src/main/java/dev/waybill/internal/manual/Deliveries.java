package dev.waybill.internal.manual;

import dev.waybill.internal.deliver.external.ExternalWorkers;
import dev.waybill.internal.deliver.external.ManualCalls;
import dev.waybill.internal.deliver.lane.DeliveryContext;
import dev.waybill.internal.deliver.lane.ManualLane;
import dev.waybill.internal.subscription.ExternalSubscription;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.testkit.ManualDelivery.FailedGroup;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;

/** One test's subscriptions, and what the node remembers about them. */
final class Deliveries implements ManualCalls.Script {

    private final DeliveryContext context;
    private final Map<Integer, Subscription> subscriptions;

    /** By subscription and number. A subscription has one, and another for each tenant that a test has paused or replayed. */
    private final Map<List<Integer>, ManualLane> lanes = new HashMap<>();

    private final Map<Integer, ManualCalls> calls = new HashMap<>();

    /** How much time was skipped while the log's head was at each position. */
    private final NavigableMap<Long, Duration> skips = new TreeMap<>();

    private boolean repeats;

    Deliveries(DeliveryContext context, ExternalWorkers.Context external, Map<Integer, Subscription> subscriptions) {
        this.context = context;
        this.subscriptions = subscriptions;
        subscriptions.forEach((id, subscription) -> {
            if (subscription instanceof ExternalSubscription listener) {
                calls.put(id, new ManualCalls(external, id, listener, this));
            }
        });
    }

    Map<Integer, Subscription> subscriptions() {
        return subscriptions;
    }

    void repeat() {
        if (!repeats) {
            repeats = true;
            lanes.clear();
        }
    }

    void skipped(Duration time, long head) {
        skips.merge(head, time, Duration::plus);
    }

    /** Gives each subscription, in the order they were added, all that the log and the pending table have for it. */
    void runAll(Tables tables, Runnable afterEachRun) throws SQLException {
        for (int id : subscriptions.keySet()) {
            for (int number :
                    tables.read(connection -> context.store().subscriptions().laneNumbers(connection, id))) {
                ManualCalls external = calls.get(id);
                ManualLane lane = external == null ? laneOf(id, number) : null;
                boolean more;
                do {
                    more = lane != null
                            ? lane.play()
                            : Objects.requireNonNull(external).play(number);
                    afterEachRun.run();
                } while (more);
            }
        }
    }

    private ManualLane laneOf(int id, int number) {
        Subscription subscription = Objects.requireNonNull(subscriptions.get(id));
        ManualLane lane = lanes.computeIfAbsent(
                List.of(id, number),
                key -> new ManualLane(context, id, number, repeats ? Repeats.of(subscription) : subscription));
        lane.startWithFullGroups();
        return lane;
    }

    List<FailedGroup> takeFailedGroups() {
        return lanes.values().stream()
                .flatMap(lane -> lane.takeFailedGroup().stream())
                .toList();
    }

    @Override
    public boolean repeats() {
        return repeats;
    }

    @Override
    public Duration skippedSince(long position) {
        return skips.tailMap(position).values().stream().reduce(Duration.ZERO, Duration::plus);
    }
}
