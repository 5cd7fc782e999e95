package dev.waybill.internal.operations;

import dev.waybill.internal.store.HistoryStore;
import dev.waybill.internal.store.HistoryStore.Extent;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns times into positions by bisection, in one snapshot or while pruning is locked out. */
record Timeline(HistoryStore store, Connection connection, Extent extent) {

    Timeline(HistoryStore store, Connection connection) throws SQLException {
        this(store, connection, store.extent(connection));
    }

    /** Whether the time falls where pruning has been, and only some events linger. */
    boolean isPruned(Instant time) {
        Instant until = extent.prunedUntil();
        return until != null && !time.isAfter(until);
    }

    /** When the event at a position reached the log, unless it is gone. */
    @Nullable
    Instant timeOf(long position) throws SQLException {
        return store.sequencedAt(connection, List.of(position)).get(position);
    }

    /** The first position past the pruned ones that was sequenced at the time or later, or the one after the head. */
    long firstFrom(Instant time) throws SQLException {
        return firstFrom(List.of(time))[0];
    }

    /** The searches go side by side, so that a thousand times take as few round trips as one. */
    long[] firstFrom(List<Instant> times) throws SQLException {
        long[] low = new long[times.size()];
        long[] high = new long[times.size()];
        Arrays.fill(low, extent.prunedThrough() + 1);
        Arrays.fill(high, extent.head() + 1);
        while (!Arrays.equals(low, high)) {
            int[] open =
                    IntStream.range(0, low.length).filter(i -> low[i] < high[i]).toArray();
            Set<Long> middles =
                    Arrays.stream(open).mapToObj(i -> (low[i] + high[i]) / 2).collect(Collectors.toSet());
            Map<Long, Instant> sequenced = store.sequencedAt(connection, middles);
            for (int i : open) {
                long middle = (low[i] + high[i]) / 2;
                if (sequenced.getOrDefault(middle, Instant.MIN).isBefore(times.get(i))) {
                    low[i] = middle + 1;
                } else {
                    high[i] = middle;
                }
            }
        }
        return low;
    }
}
