package dev.waybill.cli.status;

import dev.waybill.Status;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Words;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What {@link Status#health} finds, each with the command to go on with.
 *
 * @param command makes a command for the same tenant as the status
 * @param commandForAll makes one that takes no tenant
 */
public record Problems(Status status, Function<String, String> command, Function<String, String> commandForAll) {

    public static final String CHECK = "delivery";

    public List<Finding> all() {
        List<Finding> found = new ArrayList<>();
        List<String> unattended = new ArrayList<>();
        for (Status.Subscription each : status.subscriptions()) {
            String name = Escape.name(each.name());
            Instant down = each.serviceDownSince();
            if (each.failed() > 0) {
                String behind = each.waiting() == 0
                        ? ""
                        : ", and " + Words.number(each.waiting()) + " more waiting behind their keys";
                found.add(problem(
                        name + " has " + Words.count(each.failed(), "FAILED event") + behind + ".",
                        "failed list --subscription " + Escape.word(each.name())));
            }
            if (each.paused()) {
                continue;
            }
            if (each.unattended()) {
                unattended.add(each.name());
            } else if (down != null) {
                found.add(problem(
                        name + " has found its service down, or nearly all its events failing, since "
                                + Words.moment(down, status.now())
                                + ". It goes on by itself when that is mended. The trace of its oldest event has the error.",
                        "events list --queued-for " + Escape.word(each.name())));
            } else if (each.stalled()) {
                found.add(problemForAll(
                        name + " has work, and last made progress " + Words.relative(each.lastProgress(), status.now())
                                + ". See the nodes' logs, and look for a transaction that is in its way.",
                        "doctor"));
            } else if (each.keepsFailing()) {
                found.add(problem(
                        name + " has an event that keeps failing. It is still retried, and its trace has the error.",
                        "events list --queued-for " + Escape.word(each.name())));
            }
        }
        if (!unattended.isEmpty()) {
            boolean one = unattended.size() == 1;
            found.add(problemForAll(
                    "No node serves " + unattended.stream().map(Escape::name).collect(Collectors.joining(", "))
                            + ". Start the application or relay that does. Only if " + (one ? "it" : "one")
                            + " is gone for good:",
                    "subscriptions remove " + (one ? Escape.word(unattended.get(0)) : "NAME")));
        }
        for (Status.Schedule each : status.schedules()) {
            each.trouble()
                    .ifPresent(trouble ->
                            found.add(problemForAll("The schedule " + each.name() + " " + trouble, "schedules list")));
        }
        status.setAside()
                .forEach((inbox, count) -> found.add(problem(
                        "The inbox " + Escape.name(inbox) + " has set " + Words.count(count, "message") + " aside.",
                        "set-aside list --inbox " + Escape.word(inbox))));
        return found;
    }

    private Finding problem(String text, String next) {
        return Finding.Level.PROBLEM.of(CHECK, text, command.apply(next));
    }

    private Finding problemForAll(String text, String next) {
        return Finding.Level.PROBLEM.of(CHECK, text, commandForAll.apply(next));
    }
}
