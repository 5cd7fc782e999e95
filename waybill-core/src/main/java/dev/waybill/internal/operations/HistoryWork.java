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
import org.jspecify.annotations.Nullable;

/** Searching and counting the log. Neither types nor times have an index, which would slow every publish. */
final class HistoryWork {

    /** The most events that one call looks at along the log, and along a key, whose events lie far apart. */
    private static final int MAX_IN_A_ROW = 100_000;

    private static final int MAX_SCATTERED = 10_000;
    private static final int MAX_COUNTED = 500_000;

    /** How far to each side of the events that reached the log in a period those that are dated in it are looked for first. */
    private static final int MARGIN = 50_000;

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
            boolean dated = !search.isByArrival() && (search.since() != null || search.before() != null);
            return dated ? byOwnTime(timeline, search) : byArrival(timeline, search);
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

    private EventPage byArrival(Timeline timeline, EventSearch search) throws SQLException {
        Instant before = search.before();
        long high = before == null ? timeline.extent().head() : timeline.firstFrom(before) - 1;
        boolean sifts = search.type() != null
                || !desk.whose().isAll()
                || reachesPruned(timeline, search.since())
                || reachesPruned(timeline, before);
        return page(timeline, search, start(timeline, search), high, sifts);
    }

    /**
     * An event can reach the log any time after its own, so the search ends only at the head. Newest first, it still begins
     * near the period, or the events of last week would come only after a scan of all since. It then goes forwards from there.
     */
    private EventPage byOwnTime(Timeline timeline, EventSearch search) throws SQLException {
        long head = timeline.extent().head();
        if (search.id() != null || search.key() != null) {
            return page(timeline, search, 1, head, true);
        }
        long low = Math.max(1, start(timeline, search) - MARGIN);
        Instant before = search.before();
        long high = before == null ? head : Math.min(head, timeline.firstFrom(before) - 1 + MARGIN);
        if (search.isOldestFirst() || high == head) {
            return page(timeline, search, low, head, true);
        }
        Long after = search.after();
        if (after != null && (after <= low || after > high)) {
            return page(timeline, search.oldestFirst(), high + 1, head, true);
        }
        EventPage near = page(timeline, search, low, high, true);
        return near.more()
                ? near
                : new Reports.Found(near.events(), true, low, timeline.timeOf(high), near.prunedUntil());
    }

    private static long start(Timeline timeline, EventSearch search) throws SQLException {
        Instant since = search.since();
        return since == null || timeline.isPruned(since) ? 1 : timeline.firstFrom(since);
    }

    private static boolean reachesPruned(Timeline timeline, @Nullable Instant time) {
        return time != null && timeline.isPruned(time);
    }

    /** A search that sifts may find little, so it is cut off where it has looked at enough. */
    private EventPage page(Timeline timeline, EventSearch search, long first, long last, boolean sifts)
            throws SQLException {
        Connection connection = timeline.connection();
        boolean forwards = search.isOldestFirst();
        Long after = search.after();
        long low = after != null && forwards ? Math.max(first, Math.min(after, last) + 1) : first;
        long high = after != null && !forwards ? Math.min(last, after - 1) : last;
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
                more ? timeline.timeOf(next) : null,
                search.since() == null || reachesPruned(timeline, search.since())
                        ? timeline.extent().prunedUntil()
                        : null);
    }
}
