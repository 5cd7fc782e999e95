package dev.waybill.internal.deliver.external;

import dev.waybill.internal.store.LeaseStore.Lease;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The events that a dispatcher leased last. One that the database has lost altogether can come back at any position,
 * because it is scheduled or its publisher sends it again. Then only its id says that it may have been called.
 */
final class RecentLeases {

    private static final int REMEMBERED = 10_000;

    private record Entry(List<String> event, long leasedAt) {}

    private final Deque<Entry> entries = new ArrayDeque<>();
    private final Set<List<String>> lost = new HashSet<>();

    /** Notes a lease with its watermark's time. Returns it as a takeover if an earlier lease of its event was lost. */
    Lease add(Lease lease, long leasedAt) {
        entries.addLast(new Entry(lease.sourceAndId(), leasedAt));
        if (entries.size() > REMEMBERED) {
            entries.removeFirst();
        }
        // An uncertain one has been through the policy already, perhaps on another node.
        return lost.remove(lease.sourceAndId()) && !lease.uncertain() ? lease.asTakeover() : lease;
    }

    void lostAfter(long time) {
        while (!entries.isEmpty() && entries.getLast().leasedAt() > time) {
            lost.add(entries.removeLast().event());
        }
    }
}
