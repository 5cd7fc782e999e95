package dev.waybill.cli.tenants;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.ReasonOption;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.TenantOption;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "remove",
        description = "Removes a tenant's events, messages, claims and versions, in small batches and on record.",
        footer = {
            "%nStop the tenant's publishers, and pause every subscription for it first. If the removal is cut short, run it again.",
            "%nExample:",
            "  waybill subscriptions pause --all --tenant acme",
            "  waybill tenants remove acme --reason 'Contract ended'"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class RemoveTenantCommand extends RiskyCommand {

    @Parameters(paramLabel = "NAME", description = "The tenant.")
    private String name;

    @Mixin
    private ReasonOption reason;

    @Override
    protected void checkUsage() {
        if (name.isEmpty()) {
            throw CommandFailure.usage("The tenant's name is empty. The events without a tenant cannot be removed.");
        }
    }

    @Override
    protected int change(Operations operations) {
        String why = reason.text();
        Status status = operations.forTenant(name).status();
        requirePaused(status.subscriptions());
        long backlog = status.subscriptions().stream()
                .mapToLong(Status.Subscription::backlog)
                .sum();
        long failed = status.subscriptions().stream()
                .mapToLong(Status.Subscription::failed)
                .sum();
        boolean exact = status.subscriptions().stream().allMatch(Status.Subscription::exact);
        Map<String, ?> expected = Map.of("removed", name, "backlog", backlog, "failed", failed);
        String plan = "This will remove all events, messages, claims and versions of the tenant " + name
                + " for good. Its backlog of " + (exact ? "" : "~") + Words.number(backlog) + " and its "
                + Words.count(failed, "FAILED event") + " will never be delivered.";
        if (!agreed(plan, expected)) {
            return ExitStatus.DONE;
        }
        long events = out.during("Removing " + name, () -> operations.removeTenant(name, why));
        return done(
                Json.with(expected, "events", events),
                events == 0
                        ? "The tenant " + name + " had no events or messages. Whatever else it had is removed."
                        : "Removed the tenant " + name + ". Events and messages removed: " + Words.number(events)
                                + ".");
    }

    private void requirePaused(List<Status.Subscription> subscriptions) {
        String running = subscriptions.stream()
                .filter(each -> !each.pausedTenants().contains(name))
                .map(each -> Escape.name(each.name()))
                .collect(Collectors.joining(", "));
        if (!running.isEmpty()) {
            throw CommandFailure.failed("The tenant " + name + " is not paused in " + running
                    + ". Stop its publishers, and pause it first: "
                    + commandForAll("subscriptions pause --all" + TenantOption.asArgument(name)));
        }
    }
}
