package dev.waybill.cli.events;

import dev.waybill.EventSearch;
import dev.waybill.Operations;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.When;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "find",
        description = "Searches the whole log, however long that takes. Exits with 1 if nothing matches.",
        footer = {
            "%n" + When.FORMS,
            "%nExamples:",
            "  waybill events find --key invoice-4711",
            "  waybill events find --type invoice.voided --since 2026-01-31"
        })
final class FindCommand extends SearchCommand {

    @Option(names = "--id", paramLabel = "ID", description = "Only this id, from any source.")
    private @Nullable String id;

    @Override
    protected void checkUsage() {
        super.checkUsage();
        if (id == null && !isFiltered()) {
            throw CommandFailure.usage("Say what to find, with --id, --key, --type, --since or --until.");
        }
    }

    @Override
    protected int run(Operations operations) {
        EventSearch search = id == null ? search(operations) : search(operations).withId(id);
        return show(operations, search, Integer.MAX_VALUE) > 0 ? ExitStatus.DONE : ExitStatus.FAILED;
    }
}
