package dev.waybill.internal.deliver.lane;

import static java.util.stream.Collectors.toSet;

import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.subscription.Route;
import dev.waybill.internal.subscription.Subscription;
import dev.waybill.internal.subscription.TransactionalSubscription;
import dev.waybill.internal.tenancy.Tenancy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Cuts a page into batches, and keeps each key's later events behind one that is not applied. */
final class Batches {

    private final Page page;
    private final List<Page.Entry> entries;
    private final Subscription subscription;
    private final Tenancy tenancy;

    /** The positions that groups have gathered from ahead of the cursor. If they are forgotten, their claims skip them. */
    private final Set<Long> appliedEarly;
    /** For each key, the index from which its entries wait. */
    private final Map<String, Integer> keysHeldFrom = new HashMap<>();

    private int next;
    private long position;
    private int used;
    private boolean searchedAll;

    Batches(Page page, Subscription subscription, Tenancy tenancy, Set<Long> appliedEarly) {
        this.appliedEarly = page.fromLog() ? appliedEarly : new HashSet<>();
        this.tenancy = tenancy;
        this.page = page;
        this.entries = page.entries();
        this.subscription = subscription;
        this.position = page.cursor().position();
    }

    boolean hasMore() {
        return next < entries.size() || position < page.through();
    }

    /** How many entries were delivered or parked. */
    int used() {
        return used;
    }

    /** How many entries the run had a use for. A group that searched all of them for its tenant's could have used more. */
    int needed() {
        return searchedAll ? entries.size() : used;
    }

    Batch next(int most) {
        return from(next, most);
    }

    /** What {@code next(1)} will give once this batch is finished, if that delivers an event from the log. */
    @Nullable
    Batch newEventAfter(Batch batch) {
        Batch after = page.fromLog() ? from(end(batch), 1) : null;
        return after == null || after.size() == 0 ? null : after;
    }

    /** The page as if it had ended with its first batch. */
    Page pageOf(Batch batch) {
        int end = end(batch);
        return end == entries.size()
                ? page
                : new Page(
                        page.cursor(),
                        batch.through(),
                        page.fromLog(),
                        true,
                        false,
                        page.dueIn(),
                        entries.subList(0, end));
    }

    /** What parks the rest of a page from the log, untried, up to its last entry. Null if that is nothing. */
    @Nullable
    Progress skippedToLast() {
        int last = entries.size() - 1;
        if (!page.fromLog() || next >= last) {
            return null;
        }
        List<Page.Entry> rest = IntStream.range(next, last)
                .filter(index -> !isApplied(index))
                .mapToObj(entries::get)
                .toList();
        return new Batch(rest, List.of(), entries.get(last).position() - 1, false).parked();
    }

    void finished(Batch batch) {
        int end = end(batch);
        if (end < entries.size()) {
            // A page of pending events is not in the order of their positions.
            batch.entries().stream()
                    .map(Page.Entry::position)
                    .filter(at -> !page.fromLog() || at > batch.through())
                    .forEach(appliedEarly::add);
        }
        used += page.fromLog() ? end - next : batch.size();
        position = batch.through();
        next = end;
    }

    /** Its one event is now pending. */
    void failed(Batch batch) {
        int index = indexOf(batch.first());
        finished(batch);
        holdKeyFrom(index);
    }

    /** A group passes over other tenants' entries, with which it shares no key. The cursor stops at the first of those. */
    private Batch from(int first, int most) {
        List<Page.Entry> chosen = new ArrayList<>();
        List<Long> waiting = new ArrayList<>();
        Page.Entry firstLeft = null;
        int index = first;
        for (; index < entries.size(); index++) {
            Page.Entry entry = entries.get(index);
            if (isApplied(index)) {
                continue;
            }
            if (mustWait(index)) {
                holdKeyFrom(index);
                if (firstLeft == null) {
                    waiting.add(entry.position());
                }
            } else if (chosen.isEmpty() || (chosen.size() < most && mayShare(chosen.get(0), entry))) {
                chosen.add(entry);
            } else {
                firstLeft = firstLeft == null ? entry : firstLeft;
                if (chosen.size() >= most || !mayPassOver(chosen.get(0), entry)) {
                    break;
                }
            }
        }
        searchedAll |= firstLeft != null && index == entries.size();
        if (!page.fromLog()) {
            return new Batch(chosen, List.of(), page.through(), true);
        }
        return new Batch(chosen, waiting, firstLeft == null ? page.through() : firstLeft.position() - 1, false);
    }

    /** The index of the first entry that is left to do after the batch, and need not wait. */
    private int end(Batch batch) {
        Set<Long> positions = batch.entries().stream().map(Page.Entry::position).collect(toSet());
        int index = next;
        while (index < entries.size()
                && (isApplied(index) || positions.contains(entries.get(index).position()) || mustWait(index))) {
            index++;
        }
        return index;
    }

    private boolean isApplied(int index) {
        return !appliedEarly.isEmpty()
                && appliedEarly.contains(entries.get(index).position());
    }

    private int indexOf(Page.Entry entry) {
        int index = next;
        while (entries.get(index).position() != entry.position()) {
            index++;
        }
        return index;
    }

    /** A type that this node does not know waits for a node that does. */
    private boolean mustWait(int index) {
        Page.Entry entry = entries.get(index);
        Integer heldFrom = keysHeldFrom.get(entry.event().key());
        return entry.held()
                || (heldFrom != null && heldFrom < index)
                || subscription.routes().find(entry.event().type()) == null;
    }

    /** Pending rows may form a queue even if the subscription has since stopped keeping order. */
    private void holdKeyFrom(int index) {
        String key = entries.get(index).event().key();
        if (key != null && (subscription.ordered() || !page.fromLog())) {
            keysHeldFrom.merge(key, index, Math::min);
        }
    }

    private boolean mayShare(Page.Entry first, Page.Entry other) {
        if (!(subscription instanceof TransactionalSubscription listener)) {
            return first.unfinished() == null && other.unfinished() == null;
        }
        if (first.tried() || other.tried() || !tenancy.mayShareTransaction(first.event(), other.event())) {
            return false;
        }
        Route<?> route = listener.routeOf(first.event().type());
        return listener.grouping().all()
                || route.sharesBatchWith(listener.routeOf(other.event().type()));
    }

    /** With one slot, all events keep their order. */
    private boolean mayPassOver(Page.Entry first, Page.Entry other) {
        return subscription instanceof TransactionalSubscription
                && page.cursor().slots() != 1
                && !first.tried()
                && !first.event().mark().equals(other.event().mark());
    }
}
