package dev.waybill.internal.recurring;

import dev.waybill.SetupException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Optional;

/**
 * The instants of a cron expression in a zone. A time that the clocks skip comes as much later as they have jumped. A time that
 * they repeat comes only the first time, unless the expression is for every hour, and so has no reason to stop for one.
 */
public final class Timetable {

    private final Cron cron;
    private final ZoneId zone;
    private final ZoneRules rules;

    public Timetable(String expression, ZoneId zone) {
        try {
            this.cron = new Cron(expression);
        } catch (NoClassDefFoundError e) {
            throw new SetupException(
                    "Schedules need a cron library. Add the dependency com.cronutils:cron-utils:9.2.1.", e);
        }
        this.zone = zone;
        this.rules = zone.getRules();
    }

    String cron() {
        return cron.text;
    }

    ChronoUnit period() {
        return cron.period;
    }

    ZoneId zone() {
        return zone;
    }

    /** It goes through the stretches in which the zone's offset is constant. */
    Instant after(Instant time) {
        Instant from = time.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        while (true) {
            Instant first = firstInStretch(from);
            ZoneOffsetTransition end = rules.nextTransition(from);
            if (end == null || first.isBefore(end.getInstant())) {
                return first;
            }
            from = end.getInstant();
        }
    }

    /** A skipped time keeps its day, also where the clocks jump to midnight. */
    LocalDate dateOf(Instant occurrence) {
        ZoneOffset offset = offsetAt(occurrence);
        return justAfterChange(occurrence)
                .filter(change ->
                        change.isGap() && !firstFrom(occurrence, offset).equals(occurrence))
                .map(change -> LocalDate.ofInstant(occurrence, change.getOffsetBefore()))
                .orElse(LocalDate.ofInstant(occurrence, offset));
    }

    ZoneOffset offsetAt(Instant time) {
        return rules.getOffset(time);
    }

    /** A time that was worked out under other rules for the zone, as by a JDK before its update, keeps its reading of the clock. */
    Instant underTodaysRules(Instant time, ZoneOffset then) {
        return then.equals(offsetAt(time))
                ? time
                : LocalDateTime.ofInstant(time, then).atZone(zone).toInstant();
    }

    private Instant firstInStretch(Instant from) {
        ZoneOffset offset = offsetAt(from);
        ZoneOffsetTransition change = justAfterChange(from).orElse(null);
        if (change == null) {
            return firstFrom(from, offset);
        }
        if (change.isOverlap()) {
            return firstFrom(cron.everyHour ? from : endOf(change), offset);
        }
        Instant skipped = firstFrom(from, change.getOffsetBefore());
        Instant ordinary = firstFrom(from, offset);
        return skipped.isBefore(endOf(change)) && skipped.isBefore(ordinary) ? skipped : ordinary;
    }

    private Instant firstFrom(Instant from, ZoneOffset offset) {
        return cron.after(LocalDateTime.ofInstant(from.minusSeconds(1), offset)).toInstant(offset);
    }

    /** The last change of the clocks, if less time has passed since than they were changed by. */
    private Optional<ZoneOffsetTransition> justAfterChange(Instant time) {
        return Optional.ofNullable(rules.previousTransition(time.plusNanos(1)))
                .filter(change -> time.isBefore(endOf(change)));
    }

    private static Instant endOf(ZoneOffsetTransition change) {
        return change.getInstant().plus(change.getDuration().abs());
    }

    @Override
    public String toString() {
        return "\"" + cron.text + "\" in " + zone.getId();
    }
}
