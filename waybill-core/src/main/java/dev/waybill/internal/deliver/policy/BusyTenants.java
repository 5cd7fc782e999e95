package dev.waybill.internal.deliver.policy;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the tenant whose backlog keeps a shared lane behind, from a sample of what waits. Times are in nanoseconds. */
public final class BusyTenants {

    /** A burst that is over by then is not worth a lane. */
    private static final long BEHIND_NANOS = Duration.ofMillis(100).toNanos();

    /** A tenant is busy with a twentieth of the sample, and so many events more that chance hardly explains it. */
    private static final int SHARE = 20;

    private static final int MARGIN = 4;
    private static final int LARGEST_SAMPLE = 1000;

    private final Map<String, Integer> counts = new HashMap<>();
    private int sampled;
    private @Nullable Long behindSince;

    /** Notes that the lane is behind, and returns whether it has been for long enough. */
    public boolean behind(long now) {
        if (behindSince == null) {
            behindSince = now;
        }
        return now - behindSince >= BEHIND_NANOS;
    }

    /** The tenant is empty for events that have none. */
    public void count(String tenant, int events) {
        sampled += events;
        if (!tenant.isEmpty()) {
            counts.merge(tenant, events, Integer::sum);
        }
    }

    /** The busiest, if any is busy. An answer, or a sample that is large enough to show that there is none, begins a new sample. */
    public @Nullable String take() {
        String busiest = counts.entrySet().stream()
                .filter(each -> each.getValue() >= MARGIN + sampled / SHARE)
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
        if (busiest != null || sampled >= LARGEST_SAMPLE) {
            counts.clear();
            sampled = 0;
        }
        return busiest;
    }

    public void reset() {
        counts.clear();
        sampled = 0;
        behindSince = null;
    }
}
