package dev.waybill.dashboard.internal.changes;

import static dev.waybill.dashboard.internal.show.Formats.count;

import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Links;
import dev.waybill.dashboard.internal.views.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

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
        List<String> consequences = pause
                ? List.of(
                        "Delivery stops on every node. Running transactions and calls end first.",
                        "Nothing is lost: events queue up, and the log is not pruned past them.")
                : afterResuming(touched);
        return new Preview(
                touched.isEmpty()
                        ? "There is nothing to " + (pause ? "pause" : "resume") + visit.forWhom()
                        : verb + " " + whom + visit.forWhom() + "?",
                touched.size(),
                Stream.concat(
                                touched.isEmpty() ? Stream.of("Someone else may have done it.") : consequences.stream(),
                                staysPaused(visit).stream())
                        .toList(),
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
                touched == 0
                        ? "Nothing was changed: " + name.orElse("every subscription") + " was "
                                + (pause ? "paused already" : "resumed already") + visit.forWhom() + "."
                        : (pause ? "Paused " : "Resumed ") + name.orElse("every subscription") + visit.forWhom() + ".",
                origin(visit.params()));
    }

    private static List<String> afterResuming(List<Status.Subscription> touched) {
        long backlog = touched.stream().mapToLong(Status.Subscription::backlog).sum();
        boolean exact = touched.stream().allMatch(Status.Subscription::exact);
        return Stream.concat(
                        Stream.of("Delivery starts again on every node, with a backlog of " + (exact ? "" : "about ")
                                + count(backlog, "event") + "."),
                        touched.stream()
                                .filter(Status.Subscription::unattended)
                                .map(each -> each.name() + " is served by no node, so nothing runs until one starts."))
                .toList();
    }

    private List<Status.Subscription> touched(Visit visit) {
        visit.readings().outdate();
        return chosen(visit).stream()
                .filter(each -> isPaused(visit, each) != pause)
                .toList();
    }

    private static List<Status.Subscription> chosen(Visit visit) {
        return name(visit.params())
                .map(name -> List.of(visit.subscription(name)))
                .orElseGet(() -> visit.readings().fresh().subscriptions());
    }

    private static boolean isPaused(Visit visit, Status.Subscription each) {
        return visit.tenant().isEmpty() ? each.paused() : each.pausedTenants().contains(visit.tenant());
    }

    private static boolean isPausedForAll(Visit visit, Status.Subscription subscription) {
        Visit wider = visit.wider();
        return wider != null
                && wider.readings().fresh().subscriptions().stream()
                        .anyMatch(each -> each.name().equals(subscription.name()) && each.paused());
    }

    /** A tenant's pause and the whole subscription's are lifted apart. */
    private List<String> staysPaused(Visit visit) {
        List<String> sentences = new ArrayList<>();
        for (Status.Subscription each : pause ? List.<Status.Subscription>of() : chosen(visit)) {
            if (isPausedForAll(visit, each)) {
                sentences.add(each.name() + " stays paused as a whole. Show all tenants to resume it.");
            } else if (visit.tenant().isEmpty() && !each.pausedTenants().isEmpty()) {
                sentences.add(each.name() + " stays paused for " + String.join(", ", each.pausedTenants()) + ".");
            }
        }
        return sentences;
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
