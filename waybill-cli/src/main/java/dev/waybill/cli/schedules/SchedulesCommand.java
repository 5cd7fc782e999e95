package dev.waybill.cli.schedules;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.cli.ChangeCommand;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.CommandGroup;
import dev.waybill.cli.ExitStatus;
import dev.waybill.cli.OperatorCommand;
import dev.waybill.cli.RiskyCommand;
import dev.waybill.cli.output.Words;
import dev.waybill.cli.status.ScheduleViews;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill schedules}. */
@Command(
        name = "schedules",
        description = "Lists, pauses, resumes, fires and removes the schedules of recurring events.",
        subcommands = {
            SchedulesCommand.ListAll.class,
            SchedulesCommand.Pause.class,
            SchedulesCommand.Resume.class,
            SchedulesCommand.Fire.class,
            SchedulesCommand.Remove.class
        })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
public final class SchedulesCommand extends CommandGroup {

    @Command(
            name = "list",
            description = "Lists the schedules, each with its last and its next occurrence.",
            footer = {"%nExample:", "  waybill schedules list --json | jq '.schedules[] | {name, next}'"})
    static final class ListAll extends OperatorCommand {

        @Override
        protected int run(Operations operations) {
            Status status = operations.status();
            out.json(Map.of("schedules", status.schedules()));
            if (status.schedules().isEmpty()) {
                out.line("There are no schedules. A node registers its own when it starts.");
            } else {
                out.table(ScheduleViews.whole(status));
            }
            return ExitStatus.DONE;
        }
    }

    @Command(
            name = "pause",
            description = "Stops a schedule on every node.",
            footer = {"%nExample:", "  waybill schedules pause nightly"})
    static final class Pause extends ChangeCommand {

        @Parameters(paramLabel = "NAME", description = "The schedule.")
        private String name;

        @Override
        protected int change(Operations operations) {
            boolean changed = operations.schedules().pause(name);
            out.answer(
                    Map.of("paused", changed ? List.of(name) : List.of()),
                    changed ? "Paused " + name + " on every node." : "Nothing changed: already paused.");
            return ExitStatus.DONE;
        }
    }

    @Command(
            name = "resume",
            description = "Lets a paused schedule go on. It catches up as it is set to, unless you skip.",
            footer = {
                "%nExamples:",
                "  waybill schedules resume nightly",
                "  waybill schedules resume nightly --skip 'billed by hand'"
            })
    static final class Resume extends ChangeCommand {

        @Parameters(paramLabel = "NAME", description = "The schedule.")
        private String name;

        @Option(names = "--skip", paramLabel = "REASON", description = "Give up all that is due by now, and say why.")
        private @Nullable String reason;

        @Override
        protected int change(Operations operations) {
            Status status = operations.status();
            Status.Schedule found = ScheduleViews.find(status, name);
            boolean changed = reason == null
                    ? operations.schedules().resume(name)
                    : operations.schedules().resumeSkipping(name, reason);
            String then = found.next().isAfter(status.now())
                    ? "Its next occurrence is at " + Words.moment(found.next(), status.now()) + "."
                    : "Of what has been due since " + Words.time(found.next()) + ", it publishes "
                            + (reason == null ? catchUp(found) : "none") + ".";
            out.answer(
                    Map.of("resumed", changed ? List.of(name) : List.of()),
                    changed ? "Resumed " + name + ". " + then + standstill(found) : "Nothing changed: not paused.");
            return ExitStatus.DONE;
        }

        private static String catchUp(Status.Schedule schedule) {
            return switch (schedule.catchUp()) {
                case ALL -> "all";
                case LATEST -> "the latest";
                case NONE -> "only what is still in time";
            };
        }
    }

    @Command(
            name = "fire",
            description = "Has a node publish one more occurrence now. The others keep their times.",
            footer = {"%nExample:", "  waybill schedules fire nightly"})
    static final class Fire extends RiskyCommand {

        @Parameters(paramLabel = "NAME", description = "The schedule.")
        private String name;

        @Override
        protected int change(Operations operations) {
            Status.Schedule found = ScheduleViews.find(operations.status(), name);
            String plan = "This will publish one more " + found.type() + " event, in addition to the one at "
                    + Words.time(found.next()) + "." + standstill(found);
            if (found.requested() == null && !agreed(plan, Map.of("fired", List.of(name)))) {
                return ExitStatus.DONE;
            }
            return found.requested() == null && operations.schedules().fire(name)
                    ? done(
                            Map.of("fired", List.of(name)),
                            "Asked for an occurrence of " + name + "." + standstill(found))
                    : done(
                            Map.of("fired", List.of()),
                            "Nothing changed: the last request is still waiting." + standstill(found));
        }
    }

    @Command(
            name = "remove",
            description = "Removes a schedule that no node has any more.",
            footer = {"%nExample:", "  waybill schedules remove old-nightly"})
    static final class Remove extends RiskyCommand {

        @Parameters(paramLabel = "NAME", description = "The schedule.")
        private String name;

        @Override
        protected int change(Operations operations) {
            Status.Schedule found = ScheduleViews.find(operations.status(), name);
            if (!found.unattended()) {
                throw CommandFailure.failed("A node has served " + name + " in the last 20s, and would add it again."
                        + " Take it out of every node first. Until then you can pause it.");
            }
            String plan = "This will remove " + name + " for good. Its occurrences from " + Words.time(found.next())
                    + " on are never published.";
            if (!agreed(plan, Map.of("removed", name))) {
                return ExitStatus.DONE;
            }
            operations.schedules().remove(name);
            return done(Map.of("removed", name), "Removed " + name + ".");
        }
    }

    private static String standstill(Status.Schedule schedule) {
        return schedule.unattended() ? " No node serves it, so nothing is published until one starts." : "";
    }
}
