package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.ChangeCommand;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Progress;
import dev.waybill.cli.status.SubscriptionViews;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Pausing and resuming. */
abstract class PauseCommand extends ChangeCommand implements TakesTenant {

    private final boolean pause;

    @Parameters(paramLabel = "NAME", description = "The subscriptions.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--all", description = "Every subscription.")
    private boolean all;

    PauseCommand(boolean pause) {
        this.pause = pause;
    }

    @Override
    protected void checkUsage() {
        if (all != names.isEmpty()) {
            throw CommandFailure.usage("Name the subscriptions, or give --all, and not both.");
        }
        if ("".equals(tenant.name())) {
            throw CommandFailure.usage("--tenant is empty. The events without a tenant cannot be paused apart.");
        }
    }

    @Override
    protected int change(Operations operations) {
        Status status = operations.status();
        List<Status.Subscription> chosen = all
                ? status.subscriptions()
                : names.stream()
                        .distinct()
                        .map(name -> SubscriptionViews.find(status, name))
                        .toList();
        List<String> changed = chosen.stream()
                .filter(each -> isPaused(each) != pause)
                .map(Status.Subscription::name)
                .toList();
        try (Progress shown = out.progress("Waiting for running listeners to finish")) {
            changed.forEach(pause ? operations::pause : operations::resume);
        }
        String list = changed.stream().map(Escape::name).collect(Collectors.joining(", "));
        String done = pause
                ? "Paused " + list + tenant.phrase() + " on every node. Events are kept until you resume."
                : "Resumed " + list + tenant.phrase() + ".";
        out.answer(
                Map.of(pause ? "paused" : "resumed", changed),
                changed.isEmpty()
                        ? "Nothing changed: " + (pause ? "already paused" : "not paused") + tenant.phrase() + "."
                        : done);
        if (!pause) {
            sayWhatStaysPaused(tenant.name() == null || changed.isEmpty() ? status : operations.status(), chosen);
        }
        return ExitStatus.DONE;
    }

    /** A tenant's pause and the whole subscription's are set and lifted apart. */
    private boolean isPaused(Status.Subscription each) {
        String name = tenant.name();
        return name == null ? each.paused() : each.pausedTenants().contains(name);
    }

    private void sayWhatStaysPaused(Status status, List<Status.Subscription> chosen) {
        for (Status.Subscription before : chosen) {
            Status.Subscription each = SubscriptionViews.find(status, before.name());
            String name = Escape.name(each.name());
            if (tenant.name() != null && each.paused()) {
                out.paragraph("", name + " is still paused as a whole. Resume it without --tenant.");
            } else if (tenant.name() == null && !each.pausedTenants().isEmpty()) {
                out.paragraph(
                        "",
                        name + " is still paused for " + String.join(", ", each.pausedTenants())
                                + ". Resume each with --tenant.");
            }
        }
    }

    @Command(
            name = "pause",
            description = "Stops delivery on every node. Running transactions and calls finish first.",
            footer = {
                "%nExamples:",
                "  waybill subscriptions pause ledger payouts",
                "  waybill subscriptions pause --all",
                "  waybill subscriptions pause ledger --tenant acme"
            })
    static final class Pause extends PauseCommand {
        Pause() {
            super(true);
        }
    }

    @Command(
            name = "resume",
            description = "Lets paused subscriptions go on.",
            footer = {"%nExamples:", "  waybill subscriptions resume ledger", "  waybill subscriptions resume --all"})
    static final class Resume extends PauseCommand {
        Resume() {
            super(false);
        }
    }
}
