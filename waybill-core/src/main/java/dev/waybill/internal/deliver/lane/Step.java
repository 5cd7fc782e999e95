package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Route;
import java.util.List;

/**
 * The part of a page that one transaction deals with. The entries that it does not deliver must wait.
 *
 * @param end the index of the first entry after it
 */
record Step(List<Delivery> deliveries, int end) {

    /** An entry of the page, by index, and the code to run for it. */
    record Delivery(int index, Page.Entry entry, Route<?> route) {

        long position() {
            return entry.event().position();
        }
    }

    List<StoredEvent> events() {
        return deliveries.stream().map(delivery -> delivery.entry().event()).toList();
    }

    /** This step as far as its first so many deliveries. */
    Step first(int count) {
        return count == deliveries.size()
                ? this
                : new Step(deliveries.subList(0, count), deliveries.get(count).index());
    }
}
