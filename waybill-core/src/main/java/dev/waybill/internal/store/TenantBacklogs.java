package dev.waybill.internal.store;

import dev.waybill.Status;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds up, for the status, what each tenant's events have yet to go through. */
public final class TenantBacklogs {

    private static final int LISTED = 10;

    private final Map<String, Double> backlogs = new HashMap<>();
    private final Map<String, Double> failures = new HashMap<>();

    /** The tenant is empty for events that have none. */
    public void add(String tenant, double events, boolean failed) {
        if (!tenant.isEmpty()) {
            backlogs.merge(tenant, failed ? 0 : events, Double::sum);
            failures.merge(tenant, failed ? events : 0, Double::sum);
        }
    }

    public List<Status.Tenant> largest() {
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
