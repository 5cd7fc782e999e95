package dev.waybill.cli.status;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.WaybillException;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.ErrorLine;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.Json;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.TakesTenant;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code waybill status}. */
@Command(
        name = "status",
        description = {"Shows whether all is well, and what to do if not.", "Exits with 1 if something needs a person."
        },
        footer = {
            "%nBACKLOG is what is still to be applied, with RETRYING and with WAITING, which is held back by an earlier"
                    + " event of its key. A ~ marks an estimate. OLDEST is the age of the oldest event that is not done."
                    + " The ten tenants with the most events that are owed or FAILED follow.",
            "%nExamples:",
            "  waybill status",
            "  waybill status --watch",
            "  waybill status --json | jq '.subscriptions[] | {name, backlog}'"
        })
public final class StatusCommand extends OperatorCommand implements TakesTenant {

    @Option(
            names = {"-w", "--watch"},
            description = "Keep showing it, until interrupted. With --json, one line each time.")
    private boolean watch;

    @Option(names = "--interval", paramLabel = "DURATION", description = "How often to look. The default is 2s.")
    private @Nullable Duration interval;

    @Override
    protected void checkUsage() {
        if (interval != null && (!watch || interval.toMillis() < 100)) {
            throw CommandFailure.usage("--interval goes with --watch, and must be at least 100ms.");
        }
    }

    @Override
    protected int run(Operations operations) throws InterruptedException {
        Status status = out.during("Waiting for the database", operations::status);
        if (watch) {
            watch(operations, status);
        } else {
            print(status);
        }
        return status.health().healthy() ? ExitStatus.DONE : ExitStatus.FAILED;
    }

    /** It outlasts an outage, since the end of one is what people watch for. */
    private void watch(Operations operations, Status first) throws InterruptedException {
        Status last = first;
        frame(first, first);
        while (!out.isBroken()) {
            Thread.sleep(interval == null ? 2000 : interval.toMillis());
            try {
                Status status = out.during("Waiting for the database", operations::status);
                frame(status, last);
                last = status;
            } catch (WaybillException e) {
                out.newScreen();
                out.answer(
                        Json.object("healthy", false, "error", ErrorLine.of(e)),
                        "The database has not answered since " + Words.time(last.now()) + ". " + ErrorLine.of(e));
            }
        }
    }

    private void frame(Status status, Status before) {
        long millis = Duration.between(before.now(), status.now()).toMillis();
        String rate = millis <= 0
                ? ""
                : "  " + Words.number(Math.round(1000.0 * (status.head() - before.head()) / millis)) + " events/s";
        out.newScreen();
        out.line(Tone.QUIET.of(Words.time(status.now()) + rate + "  " + database.required()));
        print(status);
    }

    private void print(Status status) {
        List<Finding> problems = new Problems(status, this::command, this::commandForAll).all();
        List<?> findings = problems.stream().map(Finding::json).toList();
        out.json(Json.with(status, "healthy", status.health().healthy(), "problems", findings));
        if (tenant.name() != null) {
            out.line(Tone.STRONG.of("The status" + tenant.phrase()));
        }
        if (status.subscriptions().isEmpty()) {
            out.line("There are no subscriptions yet. A node registers its own when it starts.");
        } else {
            out.table(table(status));
        }
        if (!status.schedules().isEmpty()) {
            out.line();
            out.table(ScheduleViews.brief(status));
        }
        printTenants(status);
        long bytes =
                status.tableBytes().values().stream().mapToLong(Long::longValue).sum();
        out.line();
        out.line(Tone.QUIET.of("The log is at position " + Words.number(status.head()) + " and keeps "
                + Words.duration(status.logRetention()) + ". The tables take " + Words.bytes(bytes) + "."));
        if (problems.isEmpty()) {
            long paused = status.subscriptions().stream()
                    .filter(Status.Subscription::paused)
                    .count();
            long stopped =
                    status.schedules().stream().filter(Status.Schedule::paused).count();
            out.line(
                    Tone.GOOD.of("Nothing needs a person."),
                    paused == 0 ? "" : " Mind the " + Words.count(paused, "paused subscription") + ".",
                    stopped == 0 ? "" : " Mind the " + Words.count(stopped, "paused schedule") + ".");
        } else {
            out.line();
            problems.forEach(problem -> problem.print(out, "! "));
        }
    }

    private void printTenants(Status status) {
        if (tenant.name() == null && !status.tenants().isEmpty()) {
            out.line();
            out.table(TenantViews.largest(status));
        }
        Map<String, List<String>> paused = TenantViews.paused(status);
        if (!paused.isEmpty()) {
            out.line();
            paused.forEach((name, subscriptions) -> out.paragraph("", TenantViews.pause(name, subscriptions)));
        }
    }

    private static Table table(Status status) {
        Table table = new Table("SUBSCRIPTION", "STATE", ">BACKLOG", ">OLDEST", ">RETRYING", ">WAITING", ">FAILED");
        for (Status.Subscription each : status.subscriptions()) {
            Duration oldest = each.oldest();
            table.row(
                    Escape.name(each.name()),
                    SubscriptionViews.state(each),
                    SubscriptionViews.backlog(each),
                    oldest == null ? null : Words.duration(oldest),
                    each.retrying(),
                    each.waiting(),
                    (each.failed() > 0 ? Tone.BAD : Tone.PLAIN).of(Words.number(each.failed())));
        }
        return table;
    }
}
