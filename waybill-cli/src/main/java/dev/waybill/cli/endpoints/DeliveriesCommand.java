package dev.waybill.cli.endpoints;

import dev.waybill.EndpointDelivery;
import dev.waybill.Operations;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Words;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "deliveries",
        description = "Lists what an endpoint was sent and what it answered, newest first.",
        footer = {
            "%nExamples:",
            "  waybill endpoints deliveries ep_1f0c9a7e5b3d2468",
            "  waybill endpoints deliveries ep_1f0c9a7e5b3d2468 4711"
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class DeliveriesCommand extends OperatorCommand implements TakesTenant {

    @Parameters(index = "0", paramLabel = "ID", description = "The endpoint.")
    private String id;

    @Parameters(index = "1", arity = "0..1", paramLabel = "DELIVERY", description = "List this one's attempts.")
    private @Nullable Long delivery;

    @Option(names = "--limit", paramLabel = "N", description = "How many, up to 1,000. The default is 20.")
    private int limit = 20;

    @Option(names = "--before", paramLabel = "POSITION", description = "Only those of earlier events: the next page.")
    private long before = Long.MAX_VALUE;

    @Override
    protected boolean expectsKnownTenant() {
        return false;
    }

    @Override
    protected int run(Operations operations) {
        if (delivery == null) {
            showDeliveries(operations.endpoints().deliveries(id, before, limit));
        } else {
            showAttempts(operations.endpoints().attempts(id, delivery, limit));
        }
        return ExitStatus.DONE;
    }

    private void showDeliveries(List<EndpointDelivery> deliveries) {
        out.json(Map.of("deliveries", deliveries));
        if (deliveries.isEmpty()) {
            out.line("No deliveries are on record. They are pruned with their events.");
            return;
        }
        Table table =
                new Table(">DELIVERY", "TIME", "TYPE", "EVENT", "STATE", ">ATTEMPTS", "LAST ANSWER").endingInProse();
        for (EndpointDelivery each : deliveries) {
            EndpointDelivery.Attempt last = each.lastAttempt();
            table.row(
                    String.valueOf(each.id()),
                    Words.time(each.event().time()),
                    each.event().type(),
                    Escape.name(each.event().id()),
                    Words.of(each.state()),
                    String.valueOf(last == null ? 0 : last.number()),
                    last == null ? "" : said(last));
        }
        out.table(table);
        if (deliveries.size() == limit) {
            long last = deliveries.get(limit - 1).event().position();
            suggest("Earlier ones", "endpoints deliveries " + id + " --before " + last);
        }
    }

    private void showAttempts(List<EndpointDelivery.Attempt> attempts) {
        out.json(Map.of("attempts", attempts));
        if (attempts.isEmpty()) {
            out.line("No attempt has ended.");
            return;
        }
        Table table = new Table(">ATTEMPT", "TIME", ">MS", "ANSWER").endingInProse();
        attempts.forEach(each -> table.row(
                String.valueOf(each.number()),
                Words.time(each.time()),
                Words.number(each.duration().toMillis()),
                said(each)));
        out.table(table);
    }

    private static String said(EndpointDelivery.Attempt attempt) {
        return attempt.status() == 0 ? attempt.answer() : attempt.status() + " " + attempt.answer();
    }
}
