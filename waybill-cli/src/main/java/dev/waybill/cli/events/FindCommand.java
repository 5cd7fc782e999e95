package dev.waybill.cli.events;

import dev.waybill.EventName;
import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.Operations;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Trace;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.KeyStoreOption;
import dev.waybill.cli.When;
import dev.waybill.cli.sealing.FieldValue;
import dev.waybill.cli.sealing.KeyringOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

    @Mixin
    private KeyStoreOption keyStore;

    @Override
    protected void checkUsage() {
        super.checkUsage();
        if (id == null && field == null && tenant.name() == null && !isFiltered()) {
            throw CommandFailure.usage(
                    "Say what to find, with --id, --key, --type, --field, --tenant, --since or --until.");
        }
    }

    @Override
    protected int run(Operations operations) {
        EventSearch search =
                id == null ? search(operations) : search(operations).withId(id);
        int found = field == null ? show(operations, search, Integer.MAX_VALUE) : showPerson(operations, search, field);
        return found > 0 ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    /** The blind index names the events, and the other options sift them. */
    private int showPerson(Operations chosen, EventSearch search, String argument) {
        // A person of no named tenant has only events without one, but tenants may have the same ids.
        Operations operations = tenant.name() == null ? chosen.forTenant("") : chosen;
        Person person = tenant.narrow(FieldValue.person(argument, keyring, out.terminal()));
        List<EventName> names = keyStore
                .with(PersonalData.open(pool, installation.schema(), installation.prefix()), data -> data.find(person))
                .stream()
                .filter(name -> id == null || id.equals(name.id()))
                .toList();
        List<EventSummary> shown = new ArrayList<>();
        if (!isFiltered() && after == null) {
            // Asked first, so that an event that reaches the log meanwhile is not missed.
            shown.addAll(lookUp(
                    names,
                    each -> operations.trace(each).events().stream()
                            .filter(journey -> !journey.stoppedAtInbox())
                            .map(Trace.Journey::event)
                            .filter(event -> event.position() == 0)));
        }
        Comparator<EventSummary> order = Comparator.comparingLong(EventSummary::position);
        List<EventSummary> logged =
                lookUp(names, each -> operations.events(search.withId(each)).events().stream()).stream()
                        .sorted(search.isOldestFirst() ? order : order.reversed())
                        .toList();
        logged.stream().limit(limit).forEach(shown::add);
        print(shown, logged.size() > limit ? logged.get(limit - 1).position() : null, "");
        return shown.size();
    }

    private List<EventSummary> lookUp(List<EventName> names, Function<String, Stream<EventSummary>> withId) {
        return out.during(
                "Searching",
                () -> names.stream()
                        .flatMap(name -> withId.apply(name.id())
                                .filter(event -> event.source().equals(name.source())))
                        .distinct()
                        .toList());
    }
}
