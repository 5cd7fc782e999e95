package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.StoredEvent;
import java.util.List;
import java.util.stream.Stream;

/**
 * The part of a page that one transaction deals with.
 *
 * @param entries those to deliver
 * @param waiting the positions of events in the log that it passes, and that must wait behind their keys
 * @param through where it takes the cursor
 * @param pending whether its entries are in the pending table
 */
record Batch(List<Page.Entry> entries, List<Long> waiting, long through, boolean pending) {

    int size() {
        return entries.size();
    }

    Page.Entry first() {
        return entries.get(0);
    }

    List<StoredEvent> events() {
        return entries.stream().map(Page.Entry::event).toList();
    }

    /** As far as its first so many entries. */
    Batch cut(int count) {
        if (count == size()) {
            return this;
        }
        long end = pending ? through : Math.min(through, entries.get(count).position() - 1);
        return new Batch(
                entries.subList(0, count),
                waiting.stream().filter(at -> at <= end).toList(),
                end,
                pending);
    }

    /** What changes if its entries are applied. */
    Progress applied(List<Long> unclaim) {
        return new Progress(through, waiting, pending ? positions().toList() : List.of(), unclaim);
    }

    /** What changes if its entries are to be pending. */
    Progress parked() {
        return new Progress(
                through,
                pending ? waiting : Stream.concat(waiting.stream(), positions()).toList(),
                List.of(),
                List.of());
    }

    /** What is left of it after {@link #parked}. */
    Batch onceParked() {
        return new Batch(entries, List.of(), through, true);
    }

    private Stream<Long> positions() {
        return entries.stream().map(Page.Entry::position);
    }
}
