package dev.waybill.dashboard.internal;

import static java.util.Map.entry;

import dev.waybill.dashboard.internal.changes.Change;
import dev.waybill.dashboard.internal.changes.ChangeSchedule;
import dev.waybill.dashboard.internal.changes.Discard;
import dev.waybill.dashboard.internal.changes.PauseOrResume;
import dev.waybill.dashboard.internal.changes.ReplayLog;
import dev.waybill.dashboard.internal.changes.RetryOrSkip;
import dev.waybill.dashboard.internal.changes.SendToEndpoint;
import dev.waybill.dashboard.internal.changes.TakeIn;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.http.Reply;
import dev.waybill.dashboard.internal.show.Template;
import dev.waybill.dashboard.internal.templates.JteactivityGenerated;
import dev.waybill.dashboard.internal.templates.JtedeliveryGenerated;
import dev.waybill.dashboard.internal.templates.JteendpointGenerated;
import dev.waybill.dashboard.internal.templates.JteendpointsGenerated;
import dev.waybill.dashboard.internal.templates.JteeventGenerated;
import dev.waybill.dashboard.internal.templates.JteeventsGenerated;
import dev.waybill.dashboard.internal.templates.JtefailedEventsGenerated;
import dev.waybill.dashboard.internal.templates.JtefailedGenerated;
import dev.waybill.dashboard.internal.templates.JtekeyGenerated;
import dev.waybill.dashboard.internal.templates.JtemessageGenerated;
import dev.waybill.dashboard.internal.templates.JteoverviewGenerated;
import dev.waybill.dashboard.internal.templates.JtereplayFormGenerated;
import dev.waybill.dashboard.internal.templates.JtesetAsideGenerated;
import dev.waybill.dashboard.internal.templates.JtesubscriptionGenerated;
import dev.waybill.dashboard.internal.views.Activity;
import dev.waybill.dashboard.internal.views.DeliveryDetail;
import dev.waybill.dashboard.internal.views.EndpointDetail;
import dev.waybill.dashboard.internal.views.EndpointList;
import dev.waybill.dashboard.internal.views.EventDetail;
import dev.waybill.dashboard.internal.views.EventList;
import dev.waybill.dashboard.internal.views.FailedGroups;
import dev.waybill.dashboard.internal.views.FailedList;
import dev.waybill.dashboard.internal.views.KeyTimeline;
import dev.waybill.dashboard.internal.views.MessageDetail;
import dev.waybill.dashboard.internal.views.Overview;
import dev.waybill.dashboard.internal.views.Selections;
import dev.waybill.dashboard.internal.views.SetAsideList;
import dev.waybill.dashboard.internal.views.SubscriptionDetail;
import dev.waybill.dashboard.internal.views.Visit;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Every address. */
final class Routes {
    record View<M>(Function<Visit, M> reader, Template<M> template, Set<String> parameters) {}

    private static final Map<String, View<?>> VIEWS = Map.ofEntries(
            entry("", new View<>(Overview::read, JteoverviewGenerated::render, Set.of("window"))),
            entry(
                    "subscription",
                    new View<>(
                            SubscriptionDetail::read,
                            JtesubscriptionGenerated::render,
                            Set.of("name", "after", "limit"))),
            entry("replay-from", new View<>(Visit::subscription, JtereplayFormGenerated::render, Set.of("name"))),
            entry("failed", new View<>(FailedGroups::read, JtefailedGenerated::render, Selections.parameters())),
            entry(
                    "failed-events",
                    new View<>(
                            FailedList::read,
                            JtefailedEventsGenerated::render,
                            Selections.parameters("after", "limit"))),
            entry(
                    "events",
                    new View<>(
                            EventList::read,
                            JteeventsGenerated::render,
                            Set.of("id", "key", "type", "since", "before", "after", "limit"))),
            entry("event", new View<>(EventDetail::read, JteeventGenerated::render, Set.of("id", "position"))),
            entry("key", new View<>(KeyTimeline::read, JtekeyGenerated::render, Set.of("key", "after", "limit"))),
            entry(
                    "set-aside",
                    new View<>(SetAsideList::read, JtesetAsideGenerated::render, Set.of("inbox", "after", "limit"))),
            entry("message", new View<>(MessageDetail::read, JtemessageGenerated::render, Set.of("id"))),
            entry("endpoints", new View<>(EndpointList::read, JteendpointsGenerated::render, Set.of("after", "limit"))),
            entry(
                    "endpoint",
                    new View<>(EndpointDetail::read, JteendpointGenerated::render, Set.of("id", "after", "limit"))),
            entry("delivery", new View<>(DeliveryDetail::read, JtedeliveryGenerated::render, Set.of("id", "delivery"))),
            entry("activity", new View<>(Activity::read, JteactivityGenerated::render, Set.of("after", "limit"))));

    private static final Map<String, Change> CHANGES = Map.ofEntries(
            entry("retry", RetryOrSkip.RETRY),
            entry("skip", RetryOrSkip.SKIP),
            entry("pause", PauseOrResume.PAUSE),
            entry("resume", PauseOrResume.RESUME),
            entry("pause-schedule", ChangeSchedule.PAUSE),
            entry("resume-schedule", ChangeSchedule.RESUME),
            entry("fire-schedule", ChangeSchedule.FIRE),
            entry("replay", new ReplayLog()),
            entry("test-endpoint", SendToEndpoint.TEST),
            entry("resend", SendToEndpoint.RESEND),
            entry("recover", SendToEndpoint.RECOVER),
            entry("take-in", new TakeIn()),
            entry("discard", new Discard()));

    /** By the address that a form is sent to: the page that has the form, without any results. */
    private static final Map<String, View<?>> FORMS = Map.of(
            "events", new View<>(visit -> EventList.NONE, JteeventsGenerated::render, Set.of()),
            "failed", new View<>(visit -> FailedGroups.NONE, JtefailedGenerated::render, Set.of()),
            "replay",
                    new View<>(
                            visit -> visit.subscription(visit.params().required("subscription")),
                            JtereplayFormGenerated::render,
                            Set.of()));

    private Routes() {}

    static boolean exists(String name) {
        return VIEWS.containsKey(name)
                || isChange(name)
                || Set.of("find", "payload", "message-body").contains(name);
    }

    static Optional<View<?>> formOf(String name) {
        return Optional.ofNullable(FORMS.get(name));
    }

    static boolean isChange(String name) {
        return CHANGES.containsKey(name);
    }

    static View<?> view(String name) {
        return Optional.ofNullable(VIEWS.get(name))
                .orElseThrow(
                        () -> Refusal.missing("There is no such page", "The dashboard has nothing at this address."));
    }

    static Change change(String name) {
        return Optional.ofNullable(CHANGES.get(name))
                .orElseThrow(() -> Refusal.missing("There is no such change", "Nothing at this address takes a POST."));
    }

    /** Bytes as they are stored, alike for the pages and the API. */
    static Optional<Reply> direct(String name, Visit visit) {
        return switch (name) {
            case "payload" -> {
                long position = visit.params().requiredNumber("position");
                yield Optional.of(Reply.download(
                        "event-" + position, visit.event(position).payload()));
            }
            case "message-body" -> {
                long id = visit.params().requiredNumber("id");
                yield Optional.of(
                        Reply.download("message-" + id, visit.message(id).body()));
            }
            default -> Optional.empty();
        };
    }
}
