package dev.waybill.internal.memory;

import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.subscription.Subscription;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What one listener is owed, in the log's order. An event that has failed holds back the later ones of its key. */
abstract sealed class MemoryQueue permits TransactionalQueue, ExternalQueue {

    final Subscription subscription;
    final List<Owed> owed = new ArrayList<>();
    boolean repeats;
    boolean paused;

    MemoryQueue(Subscription subscription) {
        this.subscription = subscription;
    }

    /** Whether the next event may be handled in one call with these. */
    abstract boolean joins(List<Owed> batch, Owed next);

    /** Makes an attempt, and notes what came of it in each event. */
    abstract void attempt(List<Owed> batch);

    final void takeIn(List<StoredEvent> events) {
        for (StoredEvent event : events) {
            if (subscription.routes().find(event.type()) != null) {
                owed.add(new Owed(event));
            }
        }
    }

    /** Attempts all that is ready. False if nothing was. */
    final boolean run() {
        boolean ran = false;
        for (List<Owed> batch = nextBatch(); !batch.isEmpty() && !paused; batch = nextBatch()) {
            attempt(batch);
            owed.removeIf(each -> each.done);
            ran = true;
        }
        return ran;
    }

    private List<Owed> nextBatch() {
        List<Owed> batch = new ArrayList<>();
        Set<String> heldBack = new HashSet<>();
        for (Owed next : owed) {
            String key = subscription.ordered() ? next.event.key() : null;
            if (!next.ready || heldBack.contains(key)) {
                if (key != null) {
                    heldBack.add(key);
                }
            } else if (batch.isEmpty() || joins(batch, next)) {
                batch.add(next);
            } else {
                break;
            }
        }
        return batch;
    }
}
