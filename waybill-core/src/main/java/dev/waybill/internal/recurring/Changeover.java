package dev.waybill.internal.recurring;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.time.temporal.ChronoUnit.MINUTES;
import static java.time.temporal.ChronoUnit.MONTHS;
import static java.time.temporal.ChronoUnit.WEEKS;
import static java.time.temporal.ChronoUnit.YEARS;

import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where a schedule goes on after its times have changed. Moving a nightly run from 02:00 to 03:00 at half past two must not give
 * that day two runs, nor the reverse give it none. So occurrences have counterparts: in the shortest period of the calendar in
 * which both timetables have some, the first stands for the first, and so on, provided that both have equally many.
 */
final class Changeover {

    private static final List<ChronoUnit> PERIODS = List.of(MINUTES, HOURS, DAYS, WEEKS, MONTHS, YEARS);

    /** Bounds the work. More than this in one period are a frequency, and not times that could be moved. */
    private static final int MOST_IN_A_PERIOD = 100;

    private Changeover() {}

    /**
     * The new timetable's first occurrence to publish, which may be past.
     *
     * @param owed the old timetable's first that is unpublished, which is after now
     * @param begun whether any has been published
     */
    static Instant next(Timetable old, Timetable changed, Instant owed, boolean begun, Instant now) {
        Instant first = changed.after(now);
        while (begun && counterpart(first, changed, old).filter(owed::isAfter).isPresent()) {
            first = changed.after(first);
        }
        return counterpart(owed, old, changed).filter(first::isAfter).orElse(first);
    }

    private static Optional<Instant> counterpart(Instant time, Timetable own, Timetable other) {
        for (ChronoUnit period : PERIODS) {
            LocalDate day = own.dateOf(time);
            // Two daily times may share an hour by chance, and two monthly days a week.
            if ((period.isTimeBased() || period == WEEKS)
                    && within(own, period, time.plus(period.getDuration()), day.plusWeeks(1))
                            .isEmpty()) {
                continue;
            }
            List<Instant> theirs = within(other, period, time, day);
            if (!theirs.isEmpty()) {
                List<Instant> ours = within(own, period, time, day);
                return ours.size() == theirs.size() && ours.size() <= MOST_IN_A_PERIOD && ours.contains(time)
                        ? Optional.of(theirs.get(ours.indexOf(time)))
                        : Optional.empty();
            }
        }
        return Optional.empty();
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
