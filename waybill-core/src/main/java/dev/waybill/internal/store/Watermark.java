package dev.waybill.internal.store;

import dev.waybill.internal.store.LeaseStore.Lease;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;

/**
 * How far one dispatcher has leased. Each lease commits its time in a row of that dispatcher's own, which no one else
 * writes. So a database whose row is behind has lost leases, and a takeover or an operator never looks like that.
 *
 * @param holder names the row
 * @param leasedAt what the row holds: microseconds on the database's clock, or 0 before the first lease
 * @param position no event past this had been taken in by then
 * @param latestEvent no event that the dispatcher has leased has a later time
 */
public record Watermark(String holder, long leasedAt, long position, Instant latestEvent) {

    /** The rows are those of this consumer in the table of accepted versions. */
    public static final String CONSUMER = "dispatcher";

    /** After so long without a lease a row may be deleted, and then its absence proves nothing. */
    public static final Duration KEPT_FOR = Duration.ofDays(7);

    public static Watermark fresh() {
        return new Watermark(UUID.randomUUID().toString(), 0, 0, Instant.EPOCH);
    }

    /** After the row has been given this time, while the cursor stood at this position. */
    public Watermark advanced(long time, long cursor, List<Lease> leases) {
        long furthest = Math.max(position, cursor);
        Instant latest = later(latestEvent, Instant.EPOCH.plus(time, ChronoUnit.MICROS));
        for (Lease lease : leases) {
            furthest = Math.max(furthest, lease.event().position());
            latest = later(latest, lease.event().time());
        }
        return new Watermark(holder, time, furthest, latest);
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }
}
