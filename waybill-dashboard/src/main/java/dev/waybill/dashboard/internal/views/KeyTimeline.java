package dev.waybill.dashboard.internal.views;

import dev.waybill.EventSummary;
import dev.waybill.Trace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A key's events, newest first, and those of them that are in the way. Each tenant's key is one of its own. */
public record KeyTimeline(
        String key,
        List<Blocker> blockers,
        List<Trace.Journey> events,
        long next,
        @Nullable Instant prunedUntil) {
    private static final int MOST_BLOCKERS = 10;

    /** An event that is stuck in one subscription, and how many of this page's wait behind it. */
    public record Blocker(EventSummary event, Trace.Fate fate, long waiting) {}

    public static KeyTimeline read(Visit visit) {
        String key = visit.params().required("key");
        int limit = visit.params().limit();
        Trace trace =
                visit.operations().traceKey(key, visit.params().number("after").orElse(Long.MAX_VALUE), limit);
        List<EventSummary> logged = trace.events().stream()
                .map(Trace.Journey::event)
                .filter(event -> event.position() > 0)
                .toList();
        long next = logged.size() < limit ? 0 : logged.get(limit - 1).position();
        List<Blocker> blockers = byTenant(trace.events()).entrySet().stream()
                .flatMap(each -> blockers(visit, each.getKey(), key, each.getValue()).stream())
                .toList();
        return new KeyTimeline(key, blockers, trace.events(), next, trace.prunedUntil());
    }

    /** With the empty name for the events that have none. */
    public Map<String, List<Trace.Journey>> byTenant() {
        return byTenant(events);
    }

    public List<Blocker> blockersOf(String tenant) {
        return blockers.stream()
                .filter(blocker -> tenantOf(blocker.event()).equals(tenant))
                .toList();
    }

    private static Map<String, List<Trace.Journey>> byTenant(List<Trace.Journey> events) {
        return events.stream()
                .collect(Collectors.groupingBy(each -> tenantOf(each.event()), TreeMap::new, Collectors.toList()));
    }

    private static String tenantOf(EventSummary event) {
        return Objects.requireNonNullElse(event.tenant(), "");
    }

    private static List<Blocker> blockers(Visit visit, String tenant, String key, List<Trace.Journey> page) {
        List<Trace.Fate> fates =
                page.stream().flatMap(journey -> journey.fates().stream()).toList();
        // A long queue has its head on a later page.
        Stream<Trace.Journey> earlier = fates.stream()
                .map(Trace.Fate::behind)
                .filter(Objects::nonNull)
                .distinct()
                .filter(id ->
                        page.stream().noneMatch(journey -> journey.event().id().equals(id)))
                .limit(MOST_BLOCKERS)
                .flatMap(id -> visit.operations().trace(id).events().stream())
                .filter(journey -> key.equals(journey.event().key())
                        && tenantOf(journey.event()).equals(tenant));
        List<Blocker> blockers = new ArrayList<>();
        for (Trace.Journey journey : Stream.concat(earlier, page.stream()).toList()) {
            for (Trace.Fate fate : journey.fates()) {
                long waiting = fates.stream()
                        .filter(other -> other.subscription().equals(fate.subscription())
                                && journey.event().id().equals(other.behind()))
                        .count();
                boolean stuck = fate.state() == Trace.State.FAILED || fate.state() == Trace.State.RETRYING;
                if ((stuck || waiting > 0) && blockers.size() < MOST_BLOCKERS) {
                    blockers.add(new Blocker(journey.event(), fate, waiting));
                }
            }
        }
        return blockers;
    }
}
