package dev.waybill.cli.events;

import dev.waybill.cli.sealing.FieldValue;
import dev.waybill.cli.sealing.KeyringOption;
import picocli.CommandLine.Mixin;
import java.util.Comparator;
import java.util.List;
import dev.waybill.EventSummary;
import dev.waybill.spi.EventName;
import dev.waybill.PersonalData;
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
            "  waybill events find --type invoice.voided --since 2026-01-31",
"  waybill events find --field taxId=DE123456789 --keyring keyring.json"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class FindCommand extends SearchCommand {

    @Option(names = "--id", paramLabel = "ID", description = "Only this id, from any source.")
    private @Nullable String id;

    @Option(names = "--field", paramLabel = "NAME=VALUE", description = FieldValue.HELP)
    private @Nullable String field;

    @Mixin
    private KeyringOption keyring;

    @Override
    protected void checkUsage() {
        super.checkUsage();
        if (id == null && field == null && !isFiltered()) {
            throw CommandFailure.usage("Say what to find, with --id, --key, --type, --field, --since or --until.");
        }
    }

    @Override
    protected int run(Operations operations) {
        EventSearch search = id == null ? search(operations) : search(operations).withId(id);
        int found = field == null ? show(operations, search, Integer.MAX_VALUE) : showPerson(operations, search, field);
        return found > 0 ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    /** The blind index names the events, and the other options sift them. */
    private int showPerson(Operations operations, EventSearch search, String argument) {
        List<EventName> names = PersonalData.open(pool, installation.schema(), installation.prefix())
                .find(FieldValue.person(argument, keyring, out.terminal()));
        Comparator<EventSummary> order = Comparator.comparingLong(EventSummary::position);
        List<EventSummary> events = out.during("Searching", () -> names.stream()
                .filter(name -> id == null || id.equals(name.id()))
                .flatMap(name -> operations.events(search.withId(name.id())).events().stream()
                        .filter(event -> event.source().equals(name.source())))
                .distinct()
                .sorted(search.isOldestFirst() ? order : order.reversed())
                .toList());
        boolean more = events.size() > limit;
        print(more ? events.subList(0, limit) : events, more ? events.get(limit - 1).position() : null, "");
        return events.size();
    }
}
