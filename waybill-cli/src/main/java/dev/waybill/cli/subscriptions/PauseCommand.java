package dev.waybill.cli.subscriptions;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.ChangeCommand;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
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
abstract class PauseCommand extends ChangeCommand {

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
    }

    @Override
    protected int change(Operations operations) {
        Status status = operations.status();
        List<String> changed = (all
                        ? status.subscriptions().stream()
                        : names.stream().distinct().map(name -> SubscriptionViews.find(status, name)))
                .filter(each -> each.paused() != pause)
                .map(Status.Subscription::name)
                .toList();
        try (Progress shown = out.progress("Waiting for running listeners to finish")) {
            changed.forEach(pause ? operations::pause : operations::resume);
        }
        String list = changed.stream().map(Escape::name).collect(Collectors.joining(", "));
        String done = pause
                ? "Paused " + list + " on every node. Events are kept until you resume."
                : "Resumed " + list + ".";
        out.answer(
                Map.of(pause ? "paused" : "resumed", changed),
                changed.isEmpty() ? "Nothing changed: " + (pause ? "already paused." : "not paused.") : done);
        return ExitStatus.DONE;
    }

    @Command(
            name = "pause",
            description = "Stops delivery on every node. Running transactions and calls finish first.",
            footer = {
                "%nExamples:",
                "  waybill subscriptions pause ledger payouts",
                "  waybill subscriptions pause --all"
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
