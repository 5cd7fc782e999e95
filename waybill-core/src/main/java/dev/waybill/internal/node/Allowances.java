package dev.waybill.internal.node;

import dev.waybill.internal.deliver.external.Allowance;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Each external listener's one allowance on this node, however many databases it is served in. */
final class Allowances {

    private final Map<String, Allowance> byName = new ConcurrentHashMap<>();

    Allowance of(ExternalSubscription listener) {
        return byName.computeIfAbsent(listener.name(), name -> new Allowance(listener.nodeLimit()));
    }
}
