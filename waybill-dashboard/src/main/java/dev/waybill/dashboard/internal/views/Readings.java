package dev.waybill.dashboard.internal.views;

import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.show.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The status, shared by all who look, so that many open pages ask the database about as often as one. */
public final class Readings {
    private record Reading(Status status, long takenAt, long changesBefore) {
        Duration age() {
            return Duration.ofNanos(System.nanoTime() - takenAt);
        }
    }

    private record Search(String doubt, long takenAt) {}

    private static final int MOST_TENANTS = 20;
    private static final Duration SEARCH_AGAIN = Duration.ofSeconds(10);

    private final Operations operations;
    private final History history = new History();
    private final AtomicLong changes;
    private final @Nullable String tenant;

    /** Those of the tenants that were looked at last, the latest at the end. */
    private final Map<String, Readings> tenants = new LinkedHashMap<>(16, 0.75f, true);

    private volatile @Nullable Reading latest;
    private volatile @Nullable Search search;

    public Readings(Operations operations) {
        this(operations, new AtomicLong(), null);
    }

    private Readings(Operations operations, AtomicLong changes, @Nullable String tenant) {
        this.operations = operations;
        this.changes = changes;
        this.tenant = tenant;
    }

    /** One tenant's, which every change outdates along with these. */
    synchronized Readings of(String name) {
        Readings readings = tenants.computeIfAbsent(name, unused -> new Readings(operations, changes, name));
        if (tenants.size() > MOST_TENANTS) {
            tenants.remove(tenants.keySet().iterator().next());
        }
        return readings;
    }

    /** For a page that is about the status. */
    public Status fresh() {
        return within(Duration.ofSeconds(1));
    }

    /** For the counts beside the menu. */
    public Status recent() {
        return within(Duration.ofSeconds(5));
    }

    /** Without asking the database. */
    public @Nullable Status last() {
        Reading reading = latest;
        return reading == null || reading.age().toSeconds() > 30 ? null : reading.status();
    }

    /** Looks whether the tenant has events at all. No index has the tenant, so it makes do with one bounded search. */
    public void checkTenant() {
        Search last = search;
        if (tenant == null || (last != null && System.nanoTime() - last.takenAt() < SEARCH_AGAIN.toNanos())) {
            return;
        }
        Operations theirs = operations.forTenant(tenant);
        EventPage newest = theirs.events(EventSearch.all().limit(1));
        Instant reached = newest.reached();
        String doubt = "The log has no event of this tenant"
                + (reached == null ? "" : " since " + Formats.time(reached) + ", and older ones were not searched")
                + ". Check the name.";
        boolean known = !newest.events().isEmpty() || !theirs.setAside(0, 1).isEmpty();
        search = new Search(known ? "" : doubt, System.nanoTime());
    }

    /** What the last check found against the tenant's name, or empty. */
    public String doubtOfTenant() {
        Search last = search;
        return last == null ? "" : last.doubt();
    }

    /** By the database's clock, once that has been seen. */
    public Instant now() {
        Reading reading = latest;
        return reading == null ? Instant.now() : reading.status().now().plus(reading.age());
    }

    /** After a change, whose maker must see its effect. */
    public void outdate() {
        changes.incrementAndGet();
    }

    History history() {
        return history;
    }

    /** Under no lock, or in an outage each page would wait for the timeouts of all before it. */
    private Status within(Duration age) {
        Reading reading = latest;
        long changesBefore = changes.get();
        if (reading == null
                || reading.changesBefore() != changesBefore
                || reading.age().compareTo(age) > 0) {
            Status status = (tenant == null ? operations : operations.forTenant(tenant)).status();
            reading = new Reading(status, System.nanoTime(), changesBefore);
            latest = reading;
            history.add(reading.status());
        }
        return reading.status();
    }
}
