package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.subscription.Route;
import dev.waybill.internal.subscription.TransactionalSubscription;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts a page into steps, and keeps each key's later events behind one that is not applied. */
final class Worklist {

    private final Page page;
    private final TransactionalSubscription subscription;
    private final BitSet held = new BitSet();
    /** For each key, the index from which its entries wait. */
    private final Map<String, Integer> keysHeldFrom = new HashMap<>();

    private int next;
    private long position;
    private long stamp;
    private int used;

    Worklist(Page page, TransactionalSubscription subscription) {
        this.page = page;
        this.subscription = subscription;
        this.position = page.position();
        this.stamp = page.stamp();
    }

    boolean hasMore() {
        return next < page.entries().size() || position < page.through();
    }

    /** The stamp that the lane has, unless another transaction has changed it. */
    long stamp() {
        return stamp;
    }

    /** How many entries were delivered or parked. */
    int used() {
        return used;
    }

    Step next(int maxEvents) {
        return from(next, maxEvents);
    }

    /** What {@code next(1)} will give once this step is finished, if that delivers an event from the log. */
    @Nullable
    Step newEventAfter(Step step) {
        Step after = from(step.end(), 1);
        return page.fromLog() && !after.deliveries().isEmpty() ? after : null;
    }

    private Step from(int first, int maxEvents) {
        List<Step.Delivery> deliveries = new ArrayList<>();
        int index = first;
        for (; index < page.entries().size(); index++) {
            Page.Entry entry = page.entries().get(index);
            Route<?> route = subscription.routes().find(entry.event().type());
            if (route == null || entry.held() || isBehindItsKey(index)) {
                // A type that this node does not know waits for a node that does.
                held.set(index);
                holdKeyFrom(index);
                continue;
            }
            Step.Delivery delivery = new Step.Delivery(index, entry, route);
            if (deliveries.size() == maxEvents || (!deliveries.isEmpty() && !mayShare(deliveries.get(0), delivery))) {
                break;
            }
            deliveries.add(delivery);
        }
        return new Step(deliveries, index);
    }

    /** What the step changes if its deliveries are applied. */
    Progress applied(Step step, List<Long> unclaim) {
        List<Long> done = page.fromLog() ? List.of() : positions(step);
        return new Progress(positionAfter(step), waiting(step), done, unclaim);
    }

    /** What the step changes if its deliveries are to be pending. */
    Progress parked(Step step) {
        List<Long> park = waiting(step);
        if (page.fromLog()) {
            park.addAll(positions(step));
        }
        return new Progress(positionAfter(step), park, List.of(), List.of());
    }

    /** What the step changes if its deliveries are applied after {@link #parked}. */
    Progress released(Step step) {
        return new Progress(positionAfter(step), List.of(), positions(step), List.of());
    }

    /** What parks the rest of a page from the log, untried, up to its last entry. Null if that is nothing. */
    @Nullable
    Progress skippedToLast() {
        int last = page.entries().size() - 1;
        if (!page.fromLog() || next >= last) {
            return null;
        }
        List<Long> park = page.entries().subList(next, last).stream()
                .map(entry -> entry.event().position())
                .toList();
        return new Progress(page.entries().get(last).event().position() - 1, park, List.of(), List.of());
    }

    /** One of this turn's transactions has changed the lane. */
    void committed() {
        stamp++;
    }

    void finished(Step step) {
        used += page.fromLog() ? step.end() - next : step.deliveries().size();
        position = positionAfter(step);
        next = step.end();
    }

    void failed(Step step) {
        step.deliveries().forEach(delivery -> holdKeyFrom(delivery.index()));
        finished(step);
    }

    private boolean mayShare(Step.Delivery first, Step.Delivery other) {
        return !first.entry().tried()
                && !other.entry().tried()
                && (subscription.grouping().all() || first.route().sharesBatchWith(other.route()));
    }

    private boolean isBehindItsKey(int index) {
        Integer from = keysHeldFrom.get(page.entries().get(index).event().key());
        return from != null && from < index;
    }

    /** Pending rows may form a queue even if the listener has since stopped keeping order. */
    private void holdKeyFrom(int index) {
        String key = page.entries().get(index).event().key();
        if (key != null && (subscription.ordered() || !page.fromLog())) {
            keysHeldFrom.merge(key, index, Math::min);
        }
    }

    long positionAfter(Step step) {
        if (!page.fromLog() || step.end() == page.entries().size()) {
            return page.through();
        }
        return page.entries().get(step.end()).event().position() - 1;
    }

    private List<Long> waiting(Step step) {
        List<Long> positions = new ArrayList<>();
        if (page.fromLog()) {
            for (int i = held.nextSetBit(next); i >= 0 && i < step.end(); i = held.nextSetBit(i + 1)) {
                positions.add(page.entries().get(i).event().position());
            }
        }
        return positions;
    }

    private static List<Long> positions(Step step) {
        return step.deliveries().stream().map(Step.Delivery::position).toList();
    }
}
