package dev.waybill.internal.deliver.relay;

import dev.waybill.internal.store.LaneStore.Progress;
import dev.waybill.internal.store.LaneStore.Setback;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.subscription.RelaySubscription;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Cuts a page into waves, and works out what is to be recorded wherever they stop. Entries go by their index. */
final class Waves {

    private static final int NONE = -1;

    private final Page page;
    private final boolean ordered;
    /** For each entry, the next one of its key. */
    private final int[] successor;
    /** Entries that must wait: behind their key, or for a node that knows their type. */
    private final BitSet held = new BitSet();

    private final BitSet ready = new BitSet();
    private final BitSet sent = new BitSet();
    private final BitSet confirmed = new BitSet();

    Waves(Page page, RelaySubscription relay) {
        this.page = page;
        // Pending rows may form a queue even if the relay has since stopped keeping order.
        this.ordered = relay.ordered() || !page.fromLog();
        this.successor = new int[page.entries().size()];
        Arrays.fill(successor, NONE);
        Map<String, Integer> lastOfKey = new HashMap<>();
        for (int i = 0; i < successor.length; i++) {
            Page.Entry entry = page.entries().get(i);
            String key = entry.event().key();
            Integer before = key == null ? null : lastOfKey.put(key, i);
            if (before != null) {
                successor[before] = i;
            }
            held.set(i, entry.held() || relay.routes().find(entry.event().type()) == null);
            if (before == null) {
                offer(i);
            }
        }
    }

    boolean hasNext() {
        return !ready.isEmpty();
    }

    /** The first unsent entry of each key that may go on. Each must then be answered for. */
    int[] next() {
        int[] wave = ready.stream().toArray();
        sent.or(ready);
        ready.clear();
        return wave;
    }

    /** Only the first of those, which takes the entries in their order. */
    int nextOne() {
        int index = ready.nextSetBit(0);
        sent.set(index);
        ready.clear(index);
        return index;
    }

    void answered(int index, boolean isConfirmed) {
        confirmed.set(index, isConfirmed);
        if (isConfirmed || !ordered) {
            offer(successor[index]);
        }
    }

    void eachConfirmed(Consumer<Page.Entry> action) {
        confirmed.stream().mapToObj(page.entries()::get).forEach(action);
    }

    int confirmed() {
        return confirmed.cardinality();
    }

    /**
     * The cursor passes every event that was sent, so that none that was confirmed goes again. The others that it passes
     * are parked.
     */
    Progress progress(List<Setback> setbacks) {
        List<Page.Entry> entries = page.entries();
        if (!page.fromLog()) {
            return progressOfPending(setbacks);
        }
        int end = hasNext() ? sent.length() : entries.size();
        List<Long> park = new ArrayList<>();
        for (int i = confirmed.nextClearBit(0); i < end; i = confirmed.nextClearBit(i + 1)) {
            park.add(position(i));
        }
        long through = end == entries.size() ? page.through() : position(end) - 1;
        return new Progress(through, park, List.of(), List.of(), setbacks);
    }

    Progress progressOfPending(List<Setback> setbacks) {
        List<Long> done = confirmed.stream().mapToObj(this::position).toList();
        return new Progress(page.through(), List.of(), done, List.of(), setbacks);
    }

    private void offer(int first) {
        int index = first;
        while (index != NONE && held.get(index)) {
            index = ordered ? NONE : successor[index];
        }
        if (index != NONE) {
            ready.set(index);
        }
    }

    private long position(int index) {
        return page.entries().get(index).event().position();
    }
}
