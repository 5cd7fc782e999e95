package dev.waybill.cli.events;

import dev.waybill.Event;
import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.Operations;
import dev.waybill.WaybillException;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Payloads;
import dev.waybill.cli.output.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "tail",
        description = "Follows the log until interrupted. With --json, each event is one line.",
        footer = {
            "%nExamples:",
            "  waybill events tail --type 'invoice.*' --payload",
            "  waybill events tail -n 0 --key invoice-4711 --limit 1"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class TailCommand extends OperatorCommand implements TakesTenant {

    private static final long POLL_MILLIS = 250;

    @Mixin
    private EventFilter filter;

    @Option(
            names = {"-n", "--last"},
            paramLabel = "N",
            description = "Begin with up to so many recent events. The default is 10.")
    private int last = 10;

    @Option(names = "--limit", paramLabel = "N", description = "Exit after so many events.")
    private long left = Long.MAX_VALUE;

    @Option(names = "--payload", description = "Show the payloads too.")
    private boolean payloads;

    private final Table table = EventViews.table();
    private long printed;

    @Override
    protected void checkUsage() {
        if (last < 0 || last > 1000 || left < 1) {
            throw CommandFailure.usage("--last must be from 0 to 1,000, and --limit at least 1.");
        }
    }

    @Override
    protected int run(Operations operations) throws InterruptedException {
        // A quiet tenant's last event may lie further back than one search looks.
        long head = installation.operations(pool).events(EventSearch.all().limit(1)).events().stream()
                .mapToLong(EventSummary::position)
                .sum();
        if (last > 0) {
            List<EventSummary> recent = new ArrayList<>(operations
                    .events(filter.search().after(head + 1).limit(last))
                    .events());
            Collections.reverse(recent);
            print(operations, recent);
        }
        follow(operations, head);
        return ExitStatus.DONE;
    }

    /** After an outage it goes on where it was, so it neither misses an event nor shows one twice. */
    private void follow(Operations operations, long from) throws InterruptedException {
        EventSearch search = filter.search().oldestFirst().limit(1000);
        long seen = from;
        boolean cutOff = false;
        while (left > 0 && !out.isBroken()) {
            boolean more = false;
            try {
                EventPage page = operations.events(search.after(seen));
                print(operations, page.events());
                seen = page.next();
                more = page.more();
                cutOff = false;
            } catch (WaybillException e) {
                if (!cutOff) {
                    out.note("Trying again until the database answers. " + ErrorLine.of(e));
                }
                cutOff = true;
                seen = Math.max(seen, printed);
            }
            Thread.sleep(more || left == 0 ? 0 : POLL_MILLIS);
        }
    }

    private void print(Operations operations, List<EventSummary> events) {
        List<EventSummary> wanted = events.stream().limit(left).toList();
        wanted.forEach(event -> table.makeRoomFor(EventViews.cells(event)));
        for (EventSummary event : wanted) {
            Optional<Event<byte[]>> whole = payloads ? operations.event(event.position()) : Optional.empty();
            out.json(EventViews.json(event, whole));
            table.row(EventViews.cells(event));
            out.table(table);
            whole.ifPresent(found -> Payloads.show(out, found.payload()));
            printed = event.position();
            left--;
        }
    }
}
