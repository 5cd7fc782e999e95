package dev.waybill.internal.store;

import dev.waybill.Status;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds up, for the status, what each tenant's events have yet to go through. */
final class TenantBacklogs {

    private static final int LISTED = 10;

    private final Map<String, Double> backlogs = new HashMap<>();
    private final Map<String, Double> failures = new HashMap<>();

    void add(String storedSource, double events, boolean failed) {
        TenantMark mark = TenantMark.in(storedSource);
        if (!mark.isNone()) {
            backlogs.merge(mark.name(), failed ? 0 : events, Double::sum);
            failures.merge(mark.name(), failed ? events : 0, Double::sum);
        }
    }

    List<Status.Tenant> largest() {
        return backlogs.entrySet().stream()
                .<Status.Tenant>map(each -> new Reports.TenantBacklog(
                        each.getKey(),
                        Math.round(each.getValue()),
                        Math.round(failures.getOrDefault(each.getKey(), 0.0))))
                .sorted(Comparator.comparingLong((Status.Tenant each) -> -each.backlog() - each.failed())
                        .thenComparing(Status.Tenant::name))
                .limit(LISTED)
                .toList();
    }
}
