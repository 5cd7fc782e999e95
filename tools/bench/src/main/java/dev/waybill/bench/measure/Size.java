package dev.waybill.bench.measure;

import java.time.Duration;

/**
 * How much work a run has.
 *
 * @param backlog for the measures that are fast enough to need more than {@code events}
 * @param snapshot how long a snapshot is held
 * @param watch how long the measures that go by time, and not by events, are watched
 * @param tenantBacklog the backlog of the one busy tenant
 * @param tenantDatabases how many tenants have a database of their own
 */
public record Size(int events, int backlog, Duration snapshot, Duration watch, int tenantBacklog, int tenantDatabases) {

    private static final Duration BRIEF_WATCH = Duration.ofSeconds(3);

    /** The events of a run at 200 a second. */
    public int paced() {
        return events / 5;
    }

    /** For a run that only warms up. */
    public Size rehearsal() {
        return new Size(
                Math.max(100, Math.min(events / 2, 10_000)),
                Math.min(backlog / 2, 50_000),
                snapshot,
                watch.compareTo(BRIEF_WATCH) < 0 ? watch : BRIEF_WATCH,
                Math.min(tenantBacklog, 50_000),
                Math.min(tenantDatabases, 4));
    }
}
