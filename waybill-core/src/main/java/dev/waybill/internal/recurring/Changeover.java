package dev.waybill.internal.recurring;

import static java.time.temporal.ChronoUnit.DAYS;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Where a schedule goes on after its times have changed. Moving a nightly run from 02:00 to 03:00 at half past two must not give
 * that day two runs, nor the reverse give it none. So occurrences have counterparts: in the period of the calendar after
 * which both timetables repeat, the first stands for the first, and so on, provided that both have equally many.
 */
final class Changeover {

    /** Bounds the work. More than this in one period are a frequency, and not times that could be moved. */
    private static final int MOST_IN_A_PERIOD = 100;

    private Changeover() {}

    /**
     * The new timetable's first occurrence to publish, which may be past.
     *
     * @param owed the old timetable's first that is unpublished, which is after now
     * @param begun whether any has been published or given up
     */
    static Instant next(Timetable old, Timetable changed, Instant owed, boolean begun, Instant now) {
        Instant first = changed.after(now);
        while (begun && counterpart(first, changed, old).filter(owed::isAfter).isPresent()) {
            first = changed.after(first);
        }
        return counterpart(owed, old, changed).filter(first::isAfter).orElse(first);
    }

    private static Optional<Instant> counterpart(Instant time, Timetable own, Timetable other) {
        ChronoUnit period = Collections.max(List.of(own.period(), other.period()));
        // From every day to weekdays is a change of frequency, and still a day is not to have two runs.
        return counterpartIn(period, time, own, other)
                .or(() -> period.compareTo(DAYS) > 0 ? counterpartIn(DAYS, time, own, other) : Optional.empty());
    }

    private static Optional<Instant> counterpartIn(ChronoUnit period, Instant time, Timetable own, Timetable other) {
        LocalDate day = own.dateOf(time);
        List<Instant> ours = within(own, period, time, day);
        List<Instant> theirs = within(other, period, time, day);
        return ours.size() == theirs.size() && ours.size() <= MOST_IN_A_PERIOD && ours.contains(time)
                ? Optional.of(theirs.get(ours.indexOf(time)))
                : Optional.empty();
    }

    /** Hours are the same in every zone, and days are each timetable's own. */
    private static List<Instant> within(Timetable timetable, ChronoUnit period, Instant time, LocalDate day) {
        Instant start;
        Instant end;
        if (period.isTimeBased()) {
            start = time.atZone(timetable.zone()).truncatedTo(period).toInstant();
            end = start.plus(1, period);
        } else {
            LocalDate first = switch (period) {
                case WEEKS -> day.with(DayOfWeek.MONDAY);
                case MONTHS -> day.withDayOfMonth(1);
                case YEARS -> day.withDayOfYear(1);
                default -> day;
            };
            start = first.atStartOfDay(timetable.zone()).toInstant();
            end = first.plus(1, period).atStartOfDay(timetable.zone()).toInstant();
        }
        List<Instant> found = new ArrayList<>();
        for (Instant each = timetable.after(start.minusSeconds(1));
                each.isBefore(end) && found.size() <= MOST_IN_A_PERIOD;
                each = timetable.after(each)) {
            found.add(each);
        }
        return found;
    }
}
