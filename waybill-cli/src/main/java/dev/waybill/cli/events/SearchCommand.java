package dev.waybill.cli.events;

import dev.waybill.EventPage;
import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.Operations;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.Json;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.When;
import dev.waybill.cli.output.Progress;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What {@code events list} and {@code events find} share. They differ in how far they look. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
abstract class SearchCommand extends OperatorCommand implements TakesTenant {

    @Mixin
    private EventFilter filter;

    @Option(names = "--since", paramLabel = "TIME", description = "Only those whose own time is then or later.")
    private @Nullable When since;

    @Option(names = "--until", paramLabel = "TIME", description = "Only those whose own time is before then.")
    private @Nullable When until;

    @Option(names = "--oldest-first", description = "The default is newest first.")
    private boolean oldestFirst;

    @Option(names = "--limit", paramLabel = "N", description = "How many. The default is 20.")
    int limit = 20;

    @Option(
            names = "--after",
            paramLabel = "POSITION",
            description = "Only those listed after this position: the next page.")
    @Nullable
    Long after;

    @Override
    protected void checkUsage() {
        if (limit < 1 || limit > 100_000) {
            throw CommandFailure.usage("--limit must be from 1 to 100,000.");
        }
    }

    final boolean isFiltered() {
        return !filter.isEmpty() || since != null || until != null;
    }

    final EventSearch search(Operations operations) {
        Instant now = operations.now();
        EventSearch search = oldestFirst ? filter.search().oldestFirst() : filter.search();
        search = since == null ? search : search.since(since.at(now));
        search = until == null ? search : search.before(until.at(now));
        return after == null ? search : search.after(after);
    }

    /** Pages on until it has enough, or until so many stretches of the log have held too few. Returns how many it found. */
    final int show(Operations operations, EventSearch search, int stretches) {
        List<EventSummary> events = new ArrayList<>();
        EventPage page = null;
        try (Progress progress = out.progress("Searching")) {
            for (int left = stretches; page == null || (page.more() && events.size() < limit && left > 0); ) {
                int wanted = Math.min(1000, limit - events.size());
                page = operations.events((page == null ? search : search.after(page.next())).limit(wanted));
                events.addAll(page.events());
                left -= page.events().size() < wanted ? 1 : 0;
                progress.update("Searching: " + Words.number(events.size()) + " found" + reach(page));
            }
        }
        print(events, page.more() ? page.next() : null, events.size() < limit ? reach(page) : "");
        Instant pruned = page.prunedUntil();
        if (pruned != null && !page.more()) {
            out.paragraph("", "Only events that are kept can be found. " + Words.pruned(pruned));
        }
        return events.size();
    }

    /** The reach is empty unless the search stopped short. */
    final void print(List<EventSummary> events, @Nullable Long next, String reach) {
        out.json(Json.object("events", events, "next", next));
        if (!events.isEmpty()) {
            Table table = EventViews.table();
            events.forEach(event -> table.row(EventViews.cells(event)));
            out.table(table);
        } else if (next == null) {
            out.line("No events match" + tenant.phrase() + ".");
        }
        if (!reach.isEmpty()) {
            out.paragraph(
                    "",
                    "It found " + Words.number(events.size()) + reach
                            + ", and stopped. `events find` searches the whole log.");
        }
        if (next != null) {
            out.line(Tone.QUIET.of("To go on, add --after " + next));
        }
    }

    private static String reach(EventPage page) {
        Instant reached = page.reached();
        return reached == null ? "" : " as far as " + Words.time(reached);
    }
}
