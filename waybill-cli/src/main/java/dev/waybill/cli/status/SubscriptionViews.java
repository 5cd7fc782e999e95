package dev.waybill.cli.status;

import dev.waybill.Status;
import dev.waybill.cli.CommandFailure;
import dev.waybill.cli.output.Escape;
import dev.waybill.cli.output.Tone;
import dev.waybill.cli.output.Tone.Styled;
import dev.waybill.cli.output.Words;
import dev.waybill.settings.Nearest;
import java.util.List;
import java.util.stream.Collectors;

/** A subscription, as people see and name it. */
public final class SubscriptionViews {

    private SubscriptionViews() {}

    public static Styled state(Status.Subscription each) {
        if (each.paused()) {
            return Tone.WARY.of("paused");
        }
        if (each.unattended()) {
            return Tone.BAD.of("unattended");
        }
        if (each.serviceDownSince() != null) {
            return Tone.BAD.of("service down");
        }
        if (each.stalled()) {
            return Tone.BAD.of("stalled");
        }
        if (each.failed() > 0) {
            return Tone.BAD.of("has FAILED");
        }
        if (each.keepsFailing()) {
            return Tone.BAD.of("keeps failing");
        }
        return each.retrying() > 0 ? Tone.WARY.of("retrying") : Tone.GOOD.of("ok");
    }

    /** An estimate has a tilde. */
    public static String backlog(Status.Subscription each) {
        return (each.exact() ? "" : "~") + Words.number(each.backlog());
    }

    /** For a question: a sentence, after a space, for each of these that would not deliver now. */
    public static String standstills(Status status, List<String> names) {
        return status.subscriptions().stream()
                .filter(each -> names.contains(each.name()) && (each.paused() || each.unattended()))
                .map(each -> " " + Escape.name(each.name())
                        + (each.paused()
                                ? " is paused, so nothing runs until you resume it."
                                : " is served by no node, so nothing runs until one starts."))
                .collect(Collectors.joining());
    }

    /** The one with this name, or a refusal that names the nearest. */
    public static Status.Subscription find(Status status, String name) {
        List<String> names =
                status.subscriptions().stream().map(Status.Subscription::name).toList();
        if (names.contains(name)) {
            return status.subscriptions().get(names.indexOf(name));
        }
        throw CommandFailure.usage("There is no subscription named " + Escape.name(name) + ". "
                + Nearest.to(name, names)
                        .map(near -> "Did you mean " + near + "?")
                        .orElse("`waybill subscriptions list` names them."));
    }
}
