package dev.waybill.cli.failed;

import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.When;
import dev.waybill.cli.events.EventViews;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "list",
        description = "Lists FAILED events, grouped by subscription and error, the largest group first.",
        footer = {
            "%nIn a group's error, # stands for the numbers, ids and quoted values that differ. " + When.FORMS,
            "%nExamples:",
            "  waybill failed list",
            "  waybill failed list --group 3fa9c1d0",
            "  waybill failed list --events --subscription ledger --since 1h --json"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class FailedListCommand extends OperatorCommand implements TakesTenant {

    @Mixin
    private FailureFilter filter;

    @Option(names = "--events", description = "List the events themselves, oldest first, as --group does.")
    private boolean events;

    @Option(names = "--limit", paramLabel = "N", description = "How many groups or events. The default is 50.")
    private int limit = 50;

    @Override
    protected void checkUsage() {
        if (limit < 1 || limit > 100_000) {
            throw CommandFailure.usage("--limit must be from 1 to 100,000.");
        }
    }

    @Override
    protected int run(Operations operations) {
        Instant now = operations.now();
        Failures selection = filter.selection(operations, tenant, now);
        int total = operations.retry(selection.dryRun());
        if (total == 0) {
            out.line("No FAILED events", filter.narrows() ? " match" : "", tenant.phrase(), ".");
        }
        if (events || filter.hasGroup()) {
            printEvents(operations, selection, total, now);
        } else {
            printGroups(
                    operations.failureGroups(selection.limit(Math.min(limit, FailureFilter.MAX_GROUPS))), total, now);
        }
        return ExitStatus.DONE;
    }

    private void printGroups(List<FailureGroup> groups, int total, Instant now) {
        List<?> named = groups.stream()
                .map(each -> Json.with(each, "group", FailureFilter.nameOf(each, tenant)))
                .toList();
        out.json(Map.of("total", total, "groups", named));
        if (groups.isEmpty()) {
            return;
        }
        Table table =
                new Table("GROUP", "SUBSCRIPTION", ">FAILED", ">WAITING", "FIRST", "LAST", "ERROR").endingInProse();
        for (FailureGroup each : groups) {
            table.row(
                    Tone.STRONG.of(FailureFilter.nameOf(each, tenant)),
                    Escape.name(each.subscription()),
                    each.count(),
                    each.waitingBehind(),
                    Words.relative(each.firstFailed(), now),
                    Words.relative(each.lastFailed(), now),
                    Words.gist(each.error()));
        }
        out.table(table);
        printRest(groups.stream().mapToLong(FailureGroup::count).sum(), total);
        String largest = " --group " + FailureFilter.nameOf(groups.get(0), tenant) + filter.asArguments(now);
        out.line();
        suggest("Look at one", "failed show" + largest);
        suggest("Retry one", "failed retry" + largest + " --limit 1");
    }

    private void printEvents(Operations operations, Failures selection, int total, Instant now) {
        List<FailedEvent> found = new ArrayList<>();
        List<FailedEvent> page;
        do {
            Failures rest = found.isEmpty() ? selection : selection.after(found.get(found.size() - 1));
            page = operations.failed(rest.limit(Math.min(1000, limit - found.size())));
            found.addAll(page);
        } while (page.size() == 1000 && found.size() < limit);
        out.json(Map.of("total", total, "failed", found));
        if (!found.isEmpty()) {
            Table table = new Table("ID", "?TENANT", "SUBSCRIPTION", "TYPE", "KEY", "FAILED", "ERROR").endingInProse();
            found.forEach(each -> table.row(
                    Escape.name(each.event().id()),
                    each.event().tenant(),
                    Escape.name(each.subscription()),
                    each.event().type(),
                    EventViews.key(each.event()),
                    Words.relative(each.failedAt(), now),
                    Words.gist(each.error())));
            out.table(table);
            printRest(found.size(), total);
        }
    }

    private void printRest(long shown, int total) {
        if (shown < total) {
            out.line(Tone.QUIET.of(
                    "And " + Words.number(total - shown) + " more FAILED. Raise --limit, or add a filter."));
        }
    }
}
