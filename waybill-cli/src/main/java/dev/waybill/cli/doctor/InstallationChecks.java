package dev.waybill.cli.doctor;

import dev.waybill.EventSearch;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.TenantOption;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.Finding;
import dev.waybill.cli.status.Finding.Level;
import dev.waybill.cli.status.Problems;
import dev.waybill.cli.status.SubscriptionViews;
import dev.waybill.cli.status.TenantViews;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What the status says about delivery and retention. */
record InstallationChecks(Status status, Function<String, String> command) {

    static final String RETENTION = "retention";

    private static final Duration LONG_IN_OUTBOX = Duration.ofMinutes(1);
    private static final Duration SHORT_CLAIMS = Duration.ofDays(1);
    /** Nodes prune once a minute, so this much is more than has just come due. */
    private static final Duration PRUNING_LATE = Duration.ofHours(1);

    List<Finding> delivery(Duration outboxAge) {
        List<Finding> found = new ArrayList<>();
        String doctor = command.apply("doctor");
        for (Finding problem : new Problems(status, command, command).all()) {
            found.add(problem.mend().contains(doctor) ? problem.level().of(problem.check(), problem.text()) : problem);
        }
        status.subscriptions().stream()
                .filter(Status.Subscription::paused)
                .forEach(each -> found.add(Level.WARNING.of(
                        Problems.CHECK,
                        Escape.name(each.name()) + " is paused, with a backlog of " + SubscriptionViews.backlog(each)
                                + ". `waybill actions` says who paused it.",
                        command.apply("subscriptions resume " + Escape.word(each.name())))));
        TenantViews.paused(status)
                .forEach((tenant, subscriptions) -> found.add(Level.WARNING.of(
                        Problems.CHECK,
                        TenantViews.pause(tenant, subscriptions)
                                + " That holds pruning back. `waybill actions` says who paused it.",
                        command.apply("subscriptions resume "
                                + subscriptions.stream().map(Escape::word).collect(Collectors.joining(" "))
                                + TenantOption.asArgument(tenant)))));
        if (outboxAge.compareTo(LONG_IN_OUTBOX) > 0) {
            found.add(Level.PROBLEM.of(
                    Problems.CHECK,
                    "The outbox has an event from " + Words.duration(outboxAge)
                            + " ago, so no node is moving events to the log. Start one that is not publish-only."));
        }
        return Findings.orOk(
                found,
                Problems.CHECK,
                status.subscriptions().isEmpty()
                        ? "There are no subscriptions yet."
                        : "Every subscription is served, and nothing is FAILED or set aside.");
    }

    List<Finding> retention(Operations operations) {
        List<Finding> found = new ArrayList<>();
        String kept = Words.duration(status.logRetention());
        List<String> holders = status.subscriptions().stream()
                .filter(Status.Subscription::holdsPruningBack)
                .map(each -> Escape.name(each.name()))
                .toList();
        if (!holders.isEmpty()) {
            found.add(Level.WARNING.of(
                    RETENTION,
                    "Events older than " + kept + " cannot be pruned, because of " + String.join(", ", holders)
                            + ". Let each catch up and deal with its FAILED events, or remove it."));
        } else {
            EventSearch overdue = EventSearch.all()
                    .byArrival()
                    .before(status.now().minus(status.logRetention()).minus(PRUNING_LATE))
                    .limit(1);
            long prunable = operations.prunable();
            if (prunable > 0 && !operations.events(overdue).events().isEmpty()) {
                found.add(Level.WARNING.of(
                        RETENTION,
                        "The log still has " + Words.count(prunable, "event") + " older than " + kept
                                + ". No node is pruning, or it is behind.",
                        command.apply("prune")));
            }
        }
        if (status.claimRetention().compareTo(SHORT_CLAIMS) < 0) {
            found.add(Level.WARNING.of(
                    RETENTION,
                    "Claims are kept for only " + Words.duration(status.claimRetention())
                            + ". A message that is sent again later than that is applied again.",
                    command.apply("retention --claims 7d")));
        }
        return Findings.orOk(
                found,
                RETENTION,
                "Events are kept for " + kept + " and claims for " + Words.duration(status.claimRetention())
                        + ", and nothing holds pruning back.");
    }
}
