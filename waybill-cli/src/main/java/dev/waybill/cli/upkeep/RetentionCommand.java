package dev.waybill.cli.upkeep;

import dev.waybill.EventSearch;
import dev.waybill.EventSummary;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code waybill retention}. */
@Command(
        name = "retention",
        description = {"Shows or changes how long events are kept.", "It also shows the tables' sizes."},
        footer = {
            "%nA node that is started with a retention of its own changes it back.",
            "%nExamples:",
            "  waybill retention",
            "  waybill retention --log 2d"
        })
public final class RetentionCommand extends RiskyCommand {

    @Option(
            names = "--log",
            paramLabel = "DURATION",
            description = "How long to keep events, for traces and replays. It may be 0.")
    private @Nullable Duration log;

    @Option(
            names = "--claims",
            paramLabel = "DURATION",
            description = "How long to recognise a repeated id. It must outlast the latest possible repeat.")
    private @Nullable Duration claims;

    @Override
    protected int change(Operations operations) {
        Status status = operations.status();
        if (log == null && claims == null) {
            return show(status);
        }
        Duration newLog = Objects.requireNonNullElse(log, status.logRetention());
        Duration newClaims = Objects.requireNonNullElse(claims, status.claimRetention());
        Map<String, ?> result = Map.of("logRetention", newLog, "claimRetention", newClaims);
        if (newLog.equals(status.logRetention()) && newClaims.equals(status.claimRetention())) {
            return done(result, "Nothing changed: Waybill keeps " + windows(newLog, newClaims) + " already.");
        }
        String plan = "This will keep " + windows(newLog, newClaims) + ".";
        if (newLog.compareTo(status.logRetention()) < 0) {
            plan += " Nodes will then delete up to "
                    + Words.count(olderThan(operations, status.now().minus(newLog)), "older event") + ".";
        }
        if (newClaims.compareTo(status.claimRetention()) < 0) {
            plan += " An id that is repeated after " + Words.duration(newClaims) + " WILL COUNT AS A NEW EVENT.";
        }
        if (!agreed(plan, result)) {
            return ExitStatus.DONE;
        }
        operations.setRetention(newLog, newClaims);
        return done(result, "Waybill now keeps " + windows(newLog, newClaims) + ".");
    }

    private int show(Status status) {
        Instant pruned = status.prunedUntil();
        out.answer(
                Json.object(
                        "logRetention", status.logRetention(),
                        "claimRetention", status.claimRetention(),
                        "prunedUntil", pruned,
                        "tableBytes", status.tableBytes()),
                "Waybill keeps " + windows(status.logRetention(), status.claimRetention()) + ". "
                        + (pruned == null
                                ? "Nothing has been pruned yet."
                                : "The log is pruned up to " + Words.moment(pruned, status.now()) + "."));
        Table table = new Table("TABLE", ">SIZE");
        status.tableBytes().entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .forEach(each -> table.row(installation.prefix() + each.getKey(), Words.bytes(each.getValue())));
        out.line();
        out.table(table);
        return ExitStatus.DONE;
    }

    private static long olderThan(Operations operations, Instant time) {
        EventSearch older = EventSearch.all().byArrival().before(time).limit(1);
        List<EventSummary> first = operations.events(older.oldestFirst()).events();
        List<EventSummary> last = operations.events(older).events();
        return first.isEmpty() || last.isEmpty()
                ? 0
                : last.get(0).position() - first.get(0).position() + 1;
    }

    private static String windows(Duration log, Duration claims) {
        return "events for " + Words.duration(log) + " and claims for " + Words.duration(claims);
    }
}
