package dev.waybill.internal.deliver.endpoints;

import dev.waybill.internal.background.Loop;
import dev.waybill.internal.background.Threading;
import dev.waybill.internal.jdbc.Connections;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.sequence.Sequencer;
import dev.waybill.internal.store.LogStore;
import dev.waybill.internal.store.Store;
import dev.waybill.internal.subscription.RelaySubscription;
import dev.waybill.spi.EndpointTransport;
import dev.waybill.spi.Sealer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A database's relays to endpoints on this node: it wakes their dispatchers, and starts and stops them. */
public final class EndpointWorkers implements Sequencer.Lanes {

    /** What the dispatchers share. */
    public record Context(Store store, Connections connections, DeliveryPipeline pipeline, Runnable pollEverywhere) {}

    private final Map<Integer, EndpointDispatcher> dispatchers = new HashMap<>();
    private final @Nullable Loop resealing;

    public EndpointWorkers(
            Context context,
            Map<Integer, RelaySubscription> relays,
            Threading threading,
            Function<String, Capacity> capacities) {
        relays.forEach((id, relay) -> {
            EndpointTransport transport = relay.endpoints();
            if (transport != null) {
                Capacity capacity = capacities.apply(relay.name());
                dispatchers.put(id, new EndpointDispatcher(id, relay, transport, context, capacity, threading));
            }
        });
        Sealer keyring = context.pipeline().protection().keyring();
        resealing = keyring == null || dispatchers.isEmpty()
                ? null
                : threading.loop("resealing", new SecretSealer(context.store(), context.connections(), keyring)::step);
    }

    /** A lane of this relay has committed deliveries. */
    public void wake(int relay) {
        Optional.ofNullable(dispatchers.get(relay)).ifPresent(EndpointDispatcher::wake);
    }

    /** The relays' lanes are served with the others. */
    @Override
    public Set<Integer> subscriptions() {
        return Set.of();
    }

    @Override
    public void arrived(Map<String, Long> masks) {}

    @Override
    public void polled(List<LogStore.LaneState> lanes) {
        dispatchers.keySet().forEach(this::wake);
    }

    public List<String> problems() {
        return dispatchers.values().stream()
                .flatMap(EndpointDispatcher::problems)
                .toList();
    }

    public void start() {
        dispatchers.values().forEach(dispatcher -> dispatcher.loop.start());
        Optional.ofNullable(resealing).ifPresent(Loop::start);
    }

    /** Starts no more calls. */
    public void beginStop() {
        dispatchers.values().forEach(EndpointDispatcher::stop);
        Optional.ofNullable(resealing).ifPresent(Loop::cancel);
    }

    /** Waits for running calls up to the timeout. What is not recorded by then is left to its lease, as if the node had died. */
    public void finishStop(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        for (EndpointDispatcher dispatcher : dispatchers.values()) {
            dispatcher.loop.join(Duration.ofNanos(deadline - System.nanoTime()));
            dispatcher.loop.cancel();
        }
    }
}
