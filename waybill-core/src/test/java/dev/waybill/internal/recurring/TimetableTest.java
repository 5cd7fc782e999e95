package dev.waybill.internal.recurring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimetableTest {

    private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

    /** Berlin's clocks jump from 02:00 to 03:00 on 29 March 2026, and from 03:00 back to 02:00 on 25 October. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 30 2 * * *       | 03-28T00:00+01 | 03-28T02:30+01 03-29T03:30+02 03-30T02:30+02
            0 30 2 * * *       | 10-24T00:00+02 | 10-24T02:30+02 10-25T02:30+02 10-26T02:30+01
            0 30 2 * * *       | 10-25T02:10+01 | 10-26T02:30+01
            0 0 2 * * *        | 03-29T03:00+02 | 03-30T02:00+02
            0 0,30 2 * * *     | 03-29T00:00+01 | 03-29T03:00+02 03-29T03:30+02 03-30T02:00+02
            0 0 1-4 * * *      | 03-29T00:00+01 | 03-29T01:00+01 03-29T03:00+02 03-29T04:00+02
            0 0 1-3 * * *      | 10-25T00:00+02 | 10-25T01:00+02 10-25T02:00+02 10-25T03:00+01
            0 */30 * * * *     | 10-25T02:00+02 | 10-25T02:30+02 10-25T02:00+01 10-25T02:30+01 10-25T03:00+01
            0 */30 * * * *     | 03-29T01:00+01 | 03-29T01:30+01 03-29T03:00+02 03-29T03:30+02 03-29T04:00+02
            0 0 9 15,L * *     | 01-01T00:00+01 | 01-15T09:00+01 01-31T09:00+01 02-15T09:00+01 02-28T09:00+01
            0 0 9 LW * *       | 01-01T00:00+01 | 01-30T09:00+01 02-27T09:00+01
            0 0 9 31 * *       | 01-01T00:00+01 | 01-31T09:00+01 03-31T09:00+02
            0 0 9 ? * ?        | 01-01T00:00+01 | 01-01T09:00+01 01-02T09:00+01
            0 0 9 1-7 * mon    | 01-01T00:00+01 | 01-05T09:00+01 02-02T09:00+01
            0 0 9 1 feb-MAR *  | 01-01T00:00+01 | 02-01T09:00+01 03-01T09:00+01
            0 0 9 * * FRI#2    | 01-01T00:00+01 | 01-09T09:00+01 02-13T09:00+01
            0 0 9 * * FRI-MON  | 01-01T00:00+01 | 01-02T09:00+01 01-03T09:00+01 01-04T09:00+01 01-05T09:00+01 01-09T09:00+01
            """)
    void occurrences(String cron, String from, String expected) {
        Timetable timetable = new Timetable(cron, BERLIN);
        List<Instant> times =
                Stream.of(expected.split(" ")).map(TimetableTest::at).toList();

        assertThat(Stream.iterate(at(from), timetable::after).skip(1).limit(times.size()))
                .containsExactlyElementsOf(times);
    }

    /** These change by half an hour, at midnight, and from 23:00 to midnight. */
    @ParameterizedTest
    @ValueSource(
            strings = {"Europe/Berlin", "Australia/Lord_Howe", "America/Santiago", "America/Nuuk", "America/Havana"})
    void aDailyTimeComesOnceOnEveryDayOfTheYear(String zone) {
        for (String time : List.of("0 0", "30 0", "0 2", "15 2", "45 1", "30 23")) {
            Timetable timetable = new Timetable("0 " + time + " * * *", ZoneId.of(zone));
            LocalDate first = LocalDate.of(2026, 1, 1);
            Instant start = first.atStartOfDay(timetable.zone()).toInstant().minusSeconds(1);

            assertThat(Stream.iterate(start, timetable::after)
                            .skip(1)
                            .limit(365)
                            .map(timetable::dateOf))
                    .as(time)
                    .containsExactlyElementsOf(
                            first.datesUntil(first.plusYears(1)).toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            0 2 * * *          ; six fields, seconds first
            @daily             ; six fields, seconds first
            0 0|5 2|3 * * *    ; six fields, seconds first
            0 0 24 * * *       ; 24
            0 0 2 * * MONDAY   ; MONDAY
            0 0 2 1,,2 * *     ; cannot be used
            0 0 2 30 2 *       ; never comes
            0 0 2 30-2 * *     ; 30-2 runs backwards
            0 0 2 1 nov-feb *  ; NOV-FEB runs backwards
            0 0 2 1 5,11-2/2 * ; 11-2 runs backwards
            0 0 2 31W * *      ; The day 31W is not supported
            0 0 2 28W * *      ; The day 28W is not supported
            0 0 2 L-30 * *     ; The day L-30 is not supported
            0 0 2 5L * *       ; The day 5L is not supported
            0 0 2 * * */2      ; Name the days of the week
            """)
    void aBadExpressionIsRefused(String cron, String why) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Timetable(cron, BERLIN))
                .withMessageContainingAll(cron, why);
    }

    @Test
    void aTimeKeepsItsReadingWhenTheZonesRulesChange() {
        Timetable timetable = new Timetable("0 0 2 * * *", BERLIN);

        assertThat(timetable.underTodaysRules(at("01-05T02:00+02"), ZoneOffset.ofHours(2)))
                .isEqualTo(at("01-05T02:00+01"));
        assertThat(timetable.underTodaysRules(at("10-25T02:00+01"), ZoneOffset.ofHours(1)))
                .isEqualTo(at("10-25T02:00+01"));
    }

    /** The 7th of January 2026 is a Wednesday. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 0 2 * * *    | 0 0 3 * * *     | 01-07T02:30+01 | 01-08T03:00+01
            0 0 3 * * *    | 0 0 2 * * *     | 01-07T02:30+01 | 01-07T02:00+01
            0 0 2 * * *    | 0 0 3 * * *     | 01-07T01:00+01 | 01-07T03:00+01
            0 0 2 * * *    | 0 0 23 * * *    | 01-07T10:00+01 | 01-08T23:00+01
            0 0 2 * * *    | 0 0 2 ? * *     | 01-07T10:00+01 | 01-08T02:00+01
            0 0 2 * * *    | 0 0 3 * * 1-5   | 01-07T02:30+01 | 01-08T03:00+01
            0 0 2 * * 1-5  | 0 0 3 * * *     | 01-10T02:30+01 | 01-10T03:00+01
            0 0 2,14 * * * | 0 0 3,13 * * *  | 01-07T13:30+01 | 01-07T13:00+01
            0 0 * * * *    | 0 30 * * * *    | 01-07T10:15+01 | 01-07T11:30+01
            0 0 2 * * MON  | 0 0 2 * * FRI   | 01-07T10:00+01 | 01-16T02:00+01
            0 0 2 * * FRI  | 0 0 2 * * MON   | 01-07T10:00+01 | 01-05T02:00+01
            0 0 2 1 * *    | 0 0 2 28 * *    | 01-07T10:00+01 | 02-28T02:00+01
            0 0 2 1,15 * * | 0 0 2 15,28 * * | 01-10T10:00+01 | 01-28T02:00+01
            0 0 2 * * 1,2  | 0 0 2 * * 2,3   | 01-05T10:00+01 | 01-07T02:00+01
            0 0 2 * * SUN  | 0 0 2 1 * *     | 04-03T10:00+02 | 05-01T02:00+02
            0 0 2 L * *    | 0 0 2 1 * *     | 03-31T10:00+02 | 04-01T02:00+02
            0 0 2 * * *    | 0 0 * * * *     | 01-07T10:15+01 | 01-07T11:00+01
            0 0 2 1 1 *    | */5 * * * * *   | 01-07T10:15+01 | 01-07T10:15:05+01
            * * * * * *    | 0 0 2 * * *     | 01-07T01:15+01 | 01-07T02:00+01
            """)
    void aChangeKeepsEachPeriodsOccurrences(String old, String changed, String now, String next) {
        Timetable before = new Timetable(old, BERLIN);

        assertThat(Changeover.next(before, new Timetable(changed, BERLIN), before.after(at(now)), true, at(now)))
                .isEqualTo(at(next));
    }

    @Test
    void aScheduleThatHasNotRunOwesItsNewTimeToday() {
        Timetable old = new Timetable("0 0 2 * * *", BERLIN);
        Instant now = at("01-07T02:30+01");

        assertThat(Changeover.next(old, new Timetable("0 0 3 * * *", BERLIN), old.after(now), false, now))
                .isEqualTo(at("01-07T03:00+01"));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void howeverOftenADailyTimeAndItsZoneChangeEachDayHasOneOccurrence(long seed) {
        Random random = new Random(seed);
        List<String> zones = List.of("Europe/Berlin", "America/New_York", "Asia/Kolkata", "Pacific/Auckland");
        Timetable inForce = new Timetable("0 0 2 * * *", BERLIN);
        Instant now = at("03-01T02:00+01");
        Instant next = now;
        List<LocalDate> days = new ArrayList<>();

        for (int change = 0; change < 300; change++) {
            for (; !next.isAfter(now); next = inForce.after(next)) {
                days.add(inForce.dateOf(next));
            }
            Timetable changed = new Timetable(
                    "0 " + 30 * random.nextInt(2) + " " + random.nextInt(24) + " * * *",
                    ZoneId.of(zones.get(random.nextInt(zones.size()))));
            next = Changeover.next(inForce, changed, next, true, now);
            inForce = changed;
            now = now.plus(Duration.ofMinutes(random.nextInt(600)));
        }

        assertThat(days).hasSizeGreaterThan(50);
        assertThat(days)
                .containsExactlyElementsOf(days.get(0)
                        .datesUntil(days.get(0).plusDays(days.size()))
                        .toList());
    }

    private static Instant at(String time) {
        return OffsetDateTime.parse("2026-" + time + ":00").toInstant();
    }
}
