package dev.waybill.internal.deliver.external;

import dev.waybill.internal.background.Pool;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** A database's external listeners on this node: it wakes their dispatchers, and starts and stops them. */
public final class ExternalWorkers implements Sequencer.Lanes {

    private static final Duration CLEAN_UP = Duration.ofSeconds(2);

    /**
     * What the dispatchers share.
     *
     * @param pendingChanged called when a retry has been scheduled
     * @param pollEverywhere called when lanes have split or merged
     * @param pause pauses the subscription with this name
     */
    public record Context(
            Store store,
            Connections connections,
            DeliveryPipeline pipeline,
            Runnable pendingChanged,
            Runnable pollEverywhere,
            Consumer<String> pause) {}

    private final Map<Integer, Dispatcher> dispatchers = new HashMap<>();
    private final Pool threads;

    /** Only the node's own database keeps them, for the tenants' too. */
    private final List<TotalLimit> totals = new ArrayList<>();

    public ExternalWorkers(
            Context context,
            Map<Integer, ExternalSubscription> subscriptions,
            Threading threading,
            Function<ExternalSubscription, Allowance> allowances) {
        threads = threading.forCalls();
        Calls.Runners runners = new Calls.Runners(threads, threads.timers(), context.pipeline());
        subscriptions.forEach((id, subscription) -> dispatchers.put(
                id, new Dispatcher(id, subscription, context, runners, threading, allowances.apply(subscription))));
        subscriptions.forEach((id, subscription) -> {
            if (subscription.hasTotalLimit() && !context.pipeline().tenancy().isInATenantsDatabase()) {
                totals.add(new TotalLimit(id, subscription, context, threading, allowances.apply(subscription)));
            }
        });
    }

    @Override
    public Set<Integer> subscriptions() {
        return dispatchers.keySet();
    }

    @Override
    public void arrived(Map<String, Long> masks) {
        for (Dispatcher dispatcher : dispatchers.values()) {
            if (masks.keySet().stream()
                    .anyMatch(type -> dispatcher.subscription.routes().find(type) != null)) {
                dispatcher.logMayHaveMore();
            }
        }
    }

    @Override
    public void polled(List<LogStore.LaneState> lanes) {
        dispatchers.forEach((id, dispatcher) -> {
            List<LogStore.LaneState> own =
                    lanes.stream().filter(lane -> lane.subscription() == id).toList();
            if (!own.isEmpty()) {
                dispatcher.polled(own);
            }
        });
    }

    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        for (Dispatcher dispatcher : dispatchers.values()) {
            dispatcher.trouble.problem().ifPresent(problems::add);
            if (dispatcher.calls.hasTooManyStuck()) {
                problems.add("Many calls to the listener " + dispatcher.subscription.name()
                        + " have timed out and not returned. This node starts fewer, or none, until they do.");
            }
            dispatcher.outages.problem().ifPresent(problems::add);
        }
        totals.forEach(total -> total.trouble.problem().ifPresent(problems::add));
        return problems;
    }

    public void start() {
        totals.forEach(TotalLimit::start);
        dispatchers.values().forEach(Dispatcher::start);
    }

    /** Once all of the node's databases have drained. */
    public void giveTotalsBack() {
        totals.forEach(TotalLimit::stop);
    }

    /** Starts no more calls. */
    public void beginStop() {
        dispatchers.values().forEach(Dispatcher::stop);
    }

    public boolean isCalling() {
        return dispatchers.values().stream().anyMatch(dispatcher -> dispatcher.calls.anyRunning());
    }

    /** After {@link #beginStop}. Returns whether all calls have ended and been recorded in time. */
    public boolean awaitEnd(Duration patience) {
        long deadline = System.nanoTime() + patience.toNanos();
        return dispatchers.values().stream()
                .allMatch(dispatcher -> dispatcher.loop.join(Duration.ofNanos(deadline - System.nanoTime())));
    }

    /** Waits for running calls up to the timeout, and then interrupts them, with their outcomes unknown. */
    public void finishStop(Duration drainTimeout) {
        awaitEnd(drainTimeout);
        dispatchers.values().forEach(dispatcher -> dispatcher.calls.interruptAll());
        awaitEnd(CLEAN_UP);
        abandon();
    }

    /** What is not recorded is left to its lease, as if the node had died. */
    public void abandon() {
        dispatchers.values().forEach(dispatcher -> dispatcher.loop.cancel());
        threads.stop(Duration.ZERO);
    }
}
