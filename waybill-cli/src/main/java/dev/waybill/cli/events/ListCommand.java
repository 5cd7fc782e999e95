package dev.waybill.cli.events;

import dev.waybill.EventSummary;
import dev.waybill.Operations;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.When;
import dev.waybill.cli.output.Progress;
import dev.waybill.cli.output.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "Lists the latest events, or those that a subscription has still to deal with.",
        footer = {
            "%n" + When.FORMS,
            "%nExamples:",
            "  waybill events list --type 'invoice.*' --since 15m",
            "  waybill events list --queued-for ledger"
        })
final class ListCommand extends SearchCommand {

    @Option(
            names = "--queued-for",
            paramLabel = "NAME",
            description = "Only what this subscription is owed, oldest first.")
    private @Nullable String subscription;

    @Override
    protected void checkUsage() {
        super.checkUsage();
        if (subscription != null && isFiltered()) {
            throw CommandFailure.usage("--queued-for takes no other filter.");
        }
    }

    @Override
    protected int run(Operations operations) {
        if (subscription == null) {
            show(operations, search(operations), 2);
        } else {
            showQueue(operations, subscription);
        }
        return ExitStatus.DONE;
    }

    private void showQueue(Operations operations, String name) {
        List<EventSummary> events = new ArrayList<>();
        List<EventSummary> inOutbox;
        long next = Objects.requireNonNullElse(after, 0L);
        try (Progress progress = out.progress("Searching")) {
            do {
                Operations.Queued page = operations.queued(name, next, Math.min(1000, limit - events.size()));
                events.addAll(page.events());
                inOutbox = page.inOutbox();
                next = page.next();
                progress.update("Searching: " + Words.number(events.size()) + " found up to position " + next);
            } while (next != 0 && events.size() < limit);
        }
        inOutbox.stream().limit(limit - events.size()).forEach(events::add);
        print(events, next == 0 ? null : next, "");
        if (!inOutbox.isEmpty()) {
            out.paragraph(
                    "",
                    "Some of its events are still in the outbox, and have no position until a node moves them to the log."
                            + " `status` counts them all.");
        }
    }
}
