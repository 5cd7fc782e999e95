package dev.waybill.cli.status;

import dev.waybill.Status;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The tenants in a status, as people see them. */
public final class TenantViews {

    private TenantViews() {}

    /** The subscriptions that are paused for each tenant that has any. */
    public static Map<String, List<String>> paused(Status status) {
        Map<String, List<String>> paused = new TreeMap<>();
        for (Status.Subscription each : status.subscriptions()) {
            each.pausedTenants()
                    .forEach(tenant -> paused.computeIfAbsent(tenant, unused -> new ArrayList<>())
                            .add(each.name()));
        }
        return paused;
    }

    /** Such as "The tenant acme is paused in ledger, payouts." */
    public static String pause(String tenant, List<String> subscriptions) {
        return "The tenant " + tenant + " is paused in "
                + subscriptions.stream().map(Escape::name).collect(Collectors.joining(", ")) + ".";
    }

    static Table largest(Status status) {
        Table table = new Table("TENANT", ">BACKLOG", ">FAILED");
        for (Status.Tenant each : status.tenants()) {
            table.row(
                    each.name(),
                    each.backlog(),
                    (each.failed() > 0 ? Tone.BAD : Tone.PLAIN).of(Words.number(each.failed())));
        }
        return table;
    }
}
