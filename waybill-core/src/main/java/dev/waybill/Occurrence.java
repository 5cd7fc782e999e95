package dev.waybill;

import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * The payload of a {@link Schedule}'s events. Go by its time and not by the clock, since an event can run late.
 *
 * @param schedule the schedule's name
 * @param time when it was due, or when an operator asked for it
 * @param date the day of that time in the schedule's zone
 * @param previous the time of the last one published before it, if any. Manual ones do not count.
 * @param manual whether an operator asked for it, in addition to those of the cron expression
 */
public record Occurrence(
        String schedule,
        Instant time,
        LocalDate date,
        @Nullable Instant previous,
        boolean manual) {}
