package dev.waybill.dashboard.internal.changes;

import static dev.waybill.dashboard.internal.show.Formats.count;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Links;
import dev.waybill.dashboard.internal.views.Visit;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Pausing or resuming one subscription, or all. */
public final class PauseOrResume extends Change {
    public static final Change PAUSE = new PauseOrResume(true);
    public static final Change RESUME = new PauseOrResume(false);

    private final boolean pause;

    private PauseOrResume(boolean pause) {
        this.pause = pause;
    }

    @Override
    public Set<String> parameters() {
        return Set.of("subscription", "all");
    }

    @Override
    public Preview preview(Visit visit) {
        List<Status.Subscription> touched = touched(visit);
        String verb = pause ? "Pause" : "Resume";
        String whom = name(visit.params()).orElse(count(touched.size(), "subscription"));
        long backlog = touched.stream().mapToLong(Status.Subscription::backlog).sum();
        List<String> consequences = pause
                ? List.of(
                        "Delivery stops on every node. Running transactions and calls end first.",
                        "Nothing is lost: events queue up, and the log is not pruned past them.")
                : List.of("Delivery starts again on every node, with a backlog of " + count(backlog, "event") + ".");
        return new Preview(
                touched.isEmpty() ? "There is nothing to " + (pause ? "pause" : "resume") : verb + " " + whom + "?",
                touched.size(),
                touched.isEmpty() ? List.of("Someone else may have done it.") : consequences,
                new Preview.Form(
                        verb,
                        Preview.Asks.A_CLICK,
                        visit.params().carriedTo(pause ? "pause" : "resume", "subscription", "all"),
                        origin(visit.params())));
    }

    @Override
    Done make(Visit visit) {
        int touched = touched(visit).size();
        Operations operations = visit.operations();
        Optional<String> name = name(visit.params());
        if (pause) {
            name.ifPresentOrElse(operations::pause, operations::pauseAll);
        } else {
            name.ifPresentOrElse(operations::resume, operations::resumeAll);
        }
        return new Done(
                touched,
                (pause ? "Paused " : "Resumed ") + name.orElse("every subscription") + ".",
                origin(visit.params()));
    }

    private List<Status.Subscription> touched(Visit visit) {
        visit.readings().outdate();
        return name(visit.params())
                .map(name -> List.of(visit.subscription(name)))
                .orElseGet(() -> visit.readings().fresh().subscriptions())
                .stream()
                .filter(each -> each.paused() != pause)
                .toList();
    }

    private static Optional<String> name(Params params) {
        Optional<String> name = params.text("subscription");
        if (name.isPresent() == params.isOn("all")) {
            throw Refusal.bad("Either name a subscription, or set all to true.");
        }
        return name;
    }

    private static Link origin(Params params) {
        return name(params).map(Links::subscription).orElse(Link.to(""));
    }
}
