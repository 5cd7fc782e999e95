package dev.waybill.cli.upkeep;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.output.Progress;
import dev.waybill.cli.output.Words;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine.Command;

/** {@code waybill prune}. */
@Command(
        name = "prune",
        description = {"Deletes now what is past its retention.", "Nodes also do that by themselves, once a minute."},
        footer = {
            "%nExamples:",
            "  waybill prune --dry-run",
            "  waybill retention --log 2d --yes && waybill prune --yes"
        })
public final class PruneCommand extends RiskyCommand {

    @Override
    protected int change(Operations operations) throws InterruptedException {
        Status status = operations.status();
        long events = operations.prunable();
        List<String> holders = status.subscriptions().stream()
                .filter(Status.Subscription::holdsPruningBack)
                .map(Status.Subscription::name)
                .toList();
        String held = holders.isEmpty() ? "" : " More could go, but for " + String.join(", ", holders) + ".";
        String plan = "This will delete " + Words.count(events, "event") + " older than "
                + Words.duration(status.logRetention()) + " that no subscription needs, and the claims older than "
                + Words.duration(status.claimRetention()) + "." + held;
        if (!agreed(plan, Map.of("events", events, "heldBackBy", holders))) {
            return ExitStatus.DONE;
        }
        long rows = prune(operations, events);
        return done(
                Map.of("events", events, "rows", rows, "heldBackBy", holders),
                "Deleted " + Words.count(rows, "row") + " of events and claims." + held);
    }

    /** Each batch commits, so a second connection sees how far it is, and an interruption loses nothing. */
    private long prune(Operations operations, long events) throws InterruptedException {
        CompletableFuture<Long> pruning = CompletableFuture.supplyAsync(operations::prune);
        try (Progress progress = out.progress("Pruning")) {
            while (true) {
                try {
                    return pruning.get(1, TimeUnit.SECONDS);
                } catch (TimeoutException notYet) {
                    long left = operations.prunable();
                    progress.update(
                            left == 0
                                    ? "Pruning claims"
                                    : "Pruning: " + Words.number(Math.max(0, events - left)) + " of "
                                            + Words.count(events, "event"));
                } catch (ExecutionException e) {
                    throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
                }
            }
        }
    }
}
