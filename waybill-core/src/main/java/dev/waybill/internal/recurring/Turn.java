package dev.waybill.internal.recurring;

import dev.waybill.NewEvent;
import dev.waybill.Occurrence;
import dev.waybill.Schedule.CatchUp;
import dev.waybill.internal.store.RecurringStore;
import dev.waybill.internal.store.RecurringStore.Definition;
import dev.waybill.internal.store.RecurringStore.Progress;
import dev.waybill.internal.store.RecurringStore.Row;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What one transaction does with a schedule's row: the events to publish, what to put on record, and the row afterwards. */
final class Turn {

    /** A longer backlog takes several turns. */
    private static final int MOST_OCCURRENCES = 1000;

    record Note(String action, String detail) {}

    final List<NewEvent> events = new ArrayList<>();
    final List<Note> notes = new ArrayList<>();

    private final Recurrence own;
    private final Row row;
    private final Instant now;
    private Definition definition;
    private Timetable timetable;
    private Instant next;
    private @Nullable Instant last;

    Turn(Recurrence own, Row row) {
        this.own = own;
        this.row = row;
        now = row.now();
        definition = row.definition();
        timetable = definition.hasTimesOf(own.definition())
                ? own.timetable()
                : new Timetable(definition.cron(), ZoneId.of(definition.zone()));
        next = timetable.underTodaysRules(row.progress().next(), row.progress().offset());
        last = row.last();

        // What fell due under the old times is dealt with under those, so during a pause a change may have to wait.
        takeDue(row.skipUntil());
        if (!definition.equals(own.definition()) && next.isAfter(now)) {
            change();
        }
        Instant requested = row.requested();
        if (requested != null) {
            LocalDate date = LocalDate.ofInstant(requested, own.timetable().zone());
            events.add(own.event(new Occurrence(own.name(), requested, date, last, true)));
        }
    }

    Definition definition() {
        return definition;
    }

    Progress progress() {
        return new Progress(next, timetable.offsetAt(next), last);
    }

    private void change() {
        Timetable old = timetable;
        String from = describe(old, definition);
        if (!definition.hasTimesOf(own.definition())) {
            timetable = own.timetable();
            next = Changeover.next(old, timetable, next, last != null || row.skipUntil() != null, now);
        }
        definition = own.definition();
        notes.add(new Note(
                "change schedule", "from " + from + " to " + describe(timetable, definition) + "; next at " + next));
        // The change may have moved one into the past, which no operator has given up.
        takeDue(null);
    }

    private void takeDue(@Nullable Instant skipUntil) {
        CatchUp choice = own.catchUp();
        List<Instant> late = new ArrayList<>();
        List<Instant> skipped = new ArrayList<>();
        for (int i = 0; i < MOST_OCCURRENCES && !row.paused() && !next.isAfter(now); i++) {
            Instant time = next;
            next = timetable.after(time);
            boolean overtaken = !next.isAfter(now);
            boolean missed = overtaken || time.plus(RecurringStore.GRACE).isBefore(now);
            boolean givenUp = skipUntil != null && !time.isAfter(skipUntil);
            if (givenUp || (choice == CatchUp.NONE && missed) || (choice == CatchUp.LATEST && overtaken)) {
                skipped.add(time);
                continue;
            }
            if (missed) {
                late.add(time);
            }
            // Times only go forwards. One that a change has moved back could otherwise get a published one's id.
            Instant stamp = last == null || time.isAfter(last) ? time : last.plusSeconds(1);
            events.add(own.event(new Occurrence(own.name(), stamp, timetable.dateOf(time), last, false)));
            last = stamp;
        }
        note("skip occurrences", skipped);
        note("publish late", late);
    }

    private void note(String action, List<Instant> times) {
        if (times.size() == 1) {
            notes.add(new Note(action, "1 occurrence, due at " + times.get(0)));
        } else if (!times.isEmpty()) {
            notes.add(new Note(
                    action,
                    times.size() + " occurrences, due from " + times.get(0) + " to " + times.get(times.size() - 1)));
        }
    }

    private static String describe(Timetable times, Definition definition) {
        return times + " (" + definition.type() + ", catch-up " + definition.catchUp() + ")";
    }
}
