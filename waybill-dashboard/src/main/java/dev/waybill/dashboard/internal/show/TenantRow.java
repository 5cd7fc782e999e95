package dev.waybill.dashboard.internal.show;

import dev.waybill.Status;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A tenant on the overview.
 *
 * @param share null unless its backlog is among the largest
 * @param pausedIn the subscriptions that are paused for it
 */
public record TenantRow(String name, Status.@Nullable Tenant share, List<String> pausedIn) {

    /** Those with the largest backlogs, and then the others that are paused. */
    public static List<TenantRow> in(Status status) {
        Map<String, TenantRow> rows = new LinkedHashMap<>();
        status.tenants().forEach(each -> rows.put(each.name(), new TenantRow(each.name(), each, new ArrayList<>())));
        for (Status.Subscription each : status.subscriptions()) {
            for (String tenant : each.pausedTenants()) {
                rows.computeIfAbsent(tenant, name -> new TenantRow(name, null, new ArrayList<>()))
                        .pausedIn()
                        .add(each.name());
            }
        }
        return List.copyOf(rows.values());
    }
}
