package dev.waybill.internal.node;

import dev.waybill.internal.deliver.endpoints.Capacity;
import dev.waybill.internal.deliver.external.Allowance;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each external listener's one allowance on this node, and each relay's capacity for endpoints, however many databases it is served in. */
final class Allowances {

    private final Map<String, Allowance> byName = new ConcurrentHashMap<>();
    private final Map<String, Capacity> capacities = new ConcurrentHashMap<>();

    Capacity ofRelay(String name) {
        return capacities.computeIfAbsent(name, same -> new Capacity());
    }

    Allowance of(ExternalSubscription listener) {
        return byName.computeIfAbsent(listener.name(), name -> new Allowance(listener.nodeLimit()));
    }
}
