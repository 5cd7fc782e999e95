package dev.waybill.internal.operations;

import static dev.waybill.internal.check.Arguments.between;
import static dev.waybill.internal.check.Arguments.required;

import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.Throughput;
import dev.waybill.internal.store.HistoryStore;
import dev.waybill.internal.store.HistoryStore.Extent;
import dev.waybill.internal.store.Reports;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Searching and counting the log. Neither types nor times have an index, which would slow every publish. */
final class HistoryWork {

    /** The most events that one call looks at along the log, and along a key, whose events lie far apart. */
    private static final int MAX_IN_A_ROW = 100_000;

    private static final int MAX_SCATTERED = 10_000;
    private static final int MAX_COUNTED = 500_000;

    private final Desk desk;
    private final HistoryStore store;

    HistoryWork(Desk desk) {
        this.desk = desk;
        this.store = desk.store().history();
    }

    EventPage search(EventSearch search) {
        required("search", search);
        return desk.read(connection -> {
            Timeline timeline = new Timeline(store, connection);
            Instant since = search.since();
            Instant before = search.before();
            long low = since == null || timeline.isPruned(since) ? 1 : timeline.firstFrom(since);
            long high = before == null ? timeline.extent().head() : timeline.firstFrom(before) - 1;
            Long after = search.after();
            if (after != null && search.isOldestFirst()) {
                low = Math.max(low, Math.min(after, high) + 1);
            } else if (after != null) {
                high = Math.min(high, after - 1);
            }
            boolean sifts = search.type() != null
                    || !desk.whose().isAll()
                    || (since != null && timeline.isPruned(since))
                    || (before != null && timeline.isPruned(before));
            return page(connection, search, low, high, sifts);
        });
    }

    Throughput throughput(Duration step, int steps) {
        long millis = between("step", step, Duration.ofSeconds(1), Duration.ofDays(31))
                .toMillis();
        between("steps", steps, 1, 1000);
        return desk.read(connection -> {
            Timeline timeline = new Timeline(store, connection);
            Extent extent = timeline.extent();
            Instant start = Instant.ofEpochMilli((extent.now().toEpochMilli() / millis - (steps - 1)) * millis);
            long[] firsts = timeline.firstFrom(IntStream.range(0, steps)
                    .mapToObj(i -> start.plusMillis(i * millis))
                    .toList());
            List<Long> counts = IntStream.range(0, steps)
                    .mapToObj(i -> (i + 1 < steps ? firsts[i + 1] : extent.head() + 1) - firsts[i])
                    .toList();
            return new Reports.Counts(start, Duration.ofMillis(millis), counts, extent.prunedUntil());
        });
    }

    long prunable() {
        return desk.read(connection -> {
            Timeline timeline = new Timeline(store, connection);
            Extent extent = timeline.extent();
            long old = timeline.firstFrom(extent.now().minus(extent.retention())) - 1;
            long through = Math.max(
                    extent.prunedThrough(),
                    Math.min(old, store.hindmost(connection).orElse(old)));
            long lingering = store.eventsThrough(connection, extent.prunedThrough(), MAX_COUNTED);
            long needed = store.pendingThrough(connection, through, MAX_COUNTED);
            return Math.max(0, through - extent.prunedThrough() + lingering - needed);
        });
    }

    /** A search that sifts may find little, so it is cut off where it has looked at enough. */
    private EventPage page(Connection connection, EventSearch search, long low, long high, boolean sifts)
            throws SQLException {
        boolean forwards = search.isOldestFirst();
        long end = forwards ? high : low;
        boolean inARow = search.id() == null && search.key() == null;
        Optional<Long> cut = sifts
                ? store.nth(connection, search, desk.whose(), low, high, inARow ? MAX_IN_A_ROW : MAX_SCATTERED)
                : Optional.empty();
        long stop = cut.orElse(end);
        List<EventSummary> events =
                store.find(connection, search, desk.whose(), forwards ? low : stop, forwards ? stop : high);
        long next =
                events.size() == search.limit() ? events.get(events.size() - 1).position() : stop;
        boolean more = next != end
                && store.nth(connection, search, desk.whose(), forwards ? next + 1 : low, forwards ? high : next - 1, 1)
                        .isPresent();
        return new Reports.Found(
                events,
                more,
                next,
                more ? store.sequencedAt(connection, List.of(next)).get(next) : null);
    }
}
