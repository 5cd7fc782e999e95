package dev.waybill.dashboard.internal.show;

import static dev.waybill.dashboard.internal.show.Formats.count;

import dev.waybill.Status;
import dev.waybill.dashboard.internal.http.Link;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One of {@link Status#health}'s problems, with the page to go to. */
public record Concern(String subject, String trouble, String step, Link place) {
    public static List<Concern> in(Status status) {
        List<Concern> concerns = new ArrayList<>();
        long unattended =
                status.subscriptions().stream().filter(Concern::isAbandoned).count();
        // With the application down, that is one fact, and must not bury the others.
        boolean many = unattended > 2;
        if (many) {
            concerns.add(new Concern(
                    count(unattended, "subscription"),
                    "are served by no node. Is the application running?",
                    "See which",
                    new Link("#subscriptions")));
        }
        for (Status.Subscription each : status.subscriptions()) {
            String name = each.name();
            if (each.failed() > 0) {
                concerns.add(new Concern(
                        name,
                        "has " + count(each.failed(), "FAILED event") + ".",
                        "Review",
                        Links.about("failed", name)));
            }
            String trouble = trouble(each);
            if (!trouble.isEmpty() && !(many && isAbandoned(each))) {
                concerns.add(new Concern(name, trouble, "Inspect", Links.subscription(name)));
            }
        }
        for (Status.Schedule each : status.schedules()) {
            each.trouble()
                    .ifPresent(trouble -> concerns.add(
                            new Concern("The schedule " + each.name(), trouble, "See it", new Link("#schedules"))));
        }
        status.setAside()
                .forEach((inbox, messages) -> concerns.add(new Concern(
                        inbox,
                        "has set " + count(messages, "message") + " aside.",
                        "Review",
                        Link.to("set-aside").with("inbox", inbox))));
        status.tenantProblems()
                .forEach((tenant, problems) -> problems.forEach(problem ->
                        concerns.add(new Concern("Tenant " + tenant + ":", problem, "Inspect", Links.tenant(tenant)))));
        return concerns;
    }

    /** What keeps it from delivering, other than a pause, or nothing. */
    public static String trouble(Status.Subscription each) {
        Instant down = each.serviceDownSince();
        if (each.paused()) {
            return "";
        }
        if (each.unattended()) {
            return "is served by no node. Start one, or remove the subscription.";
        }
        if (down != null) {
            return "has found its service down, or nearly all its events failing, since " + Formats.time(down)
                    + ". It keeps trying.";
        }
        if (each.stalled()) {
            return "has work and makes no progress. See the nodes' logs and the database's locks.";
        }
        return each.keepsFailing() ? "has an event that keeps failing. It is still retried: mend the cause." : "";
    }

    private static boolean isAbandoned(Status.Subscription each) {
        return each.unattended() && !each.paused();
    }
}
