package dev.waybill.dashboard.internal.changes;

import dev.waybill.Schedules;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Formats;
import dev.waybill.dashboard.internal.views.Visit;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Pausing, resuming or firing a schedule. */
public final class ChangeSchedule extends Change {
    public static final Change PAUSE = new ChangeSchedule(Verb.PAUSE);
    public static final Change RESUME = new ChangeSchedule(Verb.RESUME);
    public static final Change FIRE = new ChangeSchedule(Verb.FIRE);

    private static final Link OVERVIEW = Link.to("");

    private enum Verb {
        PAUSE("Pause", "pause-schedule", "Paused", "is paused already"),
        RESUME("Resume", "resume-schedule", "Resumed", "is not paused"),
        FIRE("Fire", "fire-schedule", "Asked for an occurrence of", "has a request that is still waiting");

        final String button;
        final String page;
        final String done;
        final String needless;

        Verb(String button, String page, String done, String needless) {
            this.button = button;
            this.page = page;
            this.done = done;
            this.needless = needless;
        }
    }

    private final Verb verb;

    private ChangeSchedule(Verb verb) {
        this.verb = verb;
    }

    @Override
    public Set<String> parameters() {
        return Set.of("schedule");
    }

    @Override
    public Preview preview(Visit visit) {
        visit.readings().outdate();
        Status status = visit.readings().fresh();
        Status.Schedule schedule = find(status, visit.params().required("schedule"));
        Preview.Form form = new Preview.Form(
                verb.button, Preview.Asks.A_CLICK, visit.params().carriedTo(verb.page, "schedule"), OVERVIEW);
        boolean possible =
                verb == Verb.FIRE ? schedule.requested() == null : schedule.paused() == (verb == Verb.RESUME);
        return possible
                ? new Preview(verb.button + " " + schedule.name() + "?", 1, consequences(schedule, status.now()), form)
                : new Preview(
                        schedule.name() + " " + verb.needless, 0, List.of("Someone else may have done it."), form);
    }

    @Override
    Done make(Visit visit) {
        String name = visit.params().required("schedule");
        Schedules schedules = visit.operations().schedules();
        boolean changed = switch (verb) {
            case PAUSE -> schedules.pause(name);
            case RESUME -> schedules.resume(name);
            case FIRE -> schedules.fire(name);
        };
        return changed
                ? new Done(1, verb.done + " " + name + ".", OVERVIEW)
                : new Done(0, "Nothing was changed: " + name + " " + verb.needless + ".", OVERVIEW);
    }

    private List<String> consequences(Status.Schedule schedule, Instant now) {
        String next = Formats.time(schedule.next());
        String published = switch (schedule.catchUp()) {
            case ALL -> "all are published";
            case LATEST -> "only the latest is published";
            case NONE -> "none is published";
        };
        List<String> sentences = new ArrayList<>();
        sentences.add(
                switch (verb) {
                    case PAUSE ->
                        "No node publishes its occurrences from " + next + " on. Of those that it misses, " + published
                                + " when you resume.";
                    case RESUME ->
                        schedule.next().isAfter(now)
                                ? "Its next occurrence is at " + next + "."
                                : "Of the occurrences that it has missed since " + next + ", " + published
                                        + ". To give them up, use waybill schedules resume --skip.";
                    case FIRE ->
                        "One more " + schedule.type() + " event is published now, in addition to the one at " + next
                                + ".";
                });
        if (schedule.unattended() && verb != Verb.PAUSE) {
            sentences.add("No node serves it, so nothing is published until one starts.");
        }
        return sentences;
    }

    private static Status.Schedule find(Status status, String name) {
        return status.schedules().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Refusal.missing(
                        "There is no such schedule", "It may have been removed. No tenant has schedules of its own."));
    }
}
