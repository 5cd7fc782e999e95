package dev.waybill.cli.status;

import dev.waybill.Status;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Table;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Tone.Styled;
import dev.waybill.cli.output.Words;
import dev.waybill.settings.Nearest;
import java.time.Instant;
import java.util.List;

/** A schedule, as people see and name it. */
public final class ScheduleViews {

    private ScheduleViews() {}

    public static Table whole(Status status) {
        Table table = new Table("NAME", "STATE", "LAST", "NEXT", "CRON", "ZONE", "CATCH-UP", "TYPE");
        for (Status.Schedule each : status.schedules()) {
            Instant last = each.last();
            table.row(
                    each.name(),
                    state(each),
                    last == null ? null : Words.time(last),
                    Words.time(each.next()),
                    each.cron(),
                    each.zone(),
                    Words.of(each.catchUp()),
                    each.type());
        }
        return table;
    }

    /** The one with this name, or a refusal that names the nearest. */
    public static Status.Schedule find(Status status, String name) {
        List<String> names =
                status.schedules().stream().map(Status.Schedule::name).toList();
        if (names.contains(name)) {
            return status.schedules().get(names.indexOf(name));
        }
        throw CommandFailure.usage("There is no schedule named " + Escape.name(name) + ". "
                + Nearest.to(name, names)
                        .map(near -> "Did you mean " + near + "?")
                        .orElse("`waybill schedules list` names them."));
    }

    static Table brief(Status status) {
        Table table = new Table("SCHEDULE", "STATE", "LAST", "NEXT");
        for (Status.Schedule each : status.schedules()) {
            Instant last = each.last();
            table.row(
                    each.name(),
                    state(each),
                    last == null ? null : Words.relative(last, status.now()),
                    Words.moment(each.next(), status.now()));
        }
        return table;
    }

    private static Styled state(Status.Schedule each) {
        if (each.paused()) {
            return Tone.WARY.of("paused");
        }
        if (each.unattended()) {
            return Tone.BAD.of("unattended");
        }
        return each.overdue() ? Tone.BAD.of("overdue") : Tone.GOOD.of("ok");
    }
}
