package dev.waybill.schema;

import com.networknt.schema.ExecutionContext;
import com.networknt.schema.format.Format;
import java.time.LocalDate;
import java.time.YearMonth;

/**
 * Times as RFC 3339 has them. The validator's own checks stop at nine fractional digits, and let text follow the
 * offset. No regular expression is used, since nearly every payload has a time.
 */
enum TimeFormat implements Format {
    TIME,
    DATE_TIME;

    private static final int MINUTES_A_DAY = 24 * 60;
    private static final int INVALID = Integer.MIN_VALUE;

    @Override
    public String getName() {
        return this == TIME ? "time" : "date-time";
    }

    @Override
    public boolean matches(ExecutionContext context, String text) {
        int start = this == TIME ? 0 : "0000-00-00T".length();
        if (!fits(text, start, "00:00:00") || (this == DATE_TIME && !startsWithDate(text))) {
            return false;
        }
        int minute = minutes(text, start);
        int second = number(text, start + 6, 2);
        int offset = offset(text, afterFraction(text, start + 8));
        if (minute == INVALID || offset == INVALID) {
            return false;
        }
        return second < 60 || (second == 60 && mayHaveLeapSecond(text, minute - offset));
    }

    /** Only the last minute of June or December in UTC can. */
    private boolean mayHaveLeapSecond(String text, int utcMinute) {
        if (Math.floorMod(utcMinute, MINUTES_A_DAY) != MINUTES_A_DAY - 1) {
            return false;
        }
        if (this == TIME) {
            return true;
        }
        LocalDate next = LocalDate.parse(text.substring(0, 10)).plusDays(Math.floorDiv(utcMinute, MINUTES_A_DAY) + 1L);
        return next.getDayOfMonth() == 1 && next.getMonthValue() % 6 == 1;
    }

    /** The RFC allows a space in place of the T. */
    private static boolean startsWithDate(String text) {
        if (!fits(text, 0, "0000-00-00") || "Tt ".indexOf(text.charAt(10)) < 0) {
            return false;
        }
        int month = number(text, 5, 2);
        return month >= 1
                && month <= 12
                && YearMonth.of(number(text, 0, 4), month).isValidDay(number(text, 8, 2));
    }

    private static int afterFraction(String text, int start) {
        if (!fits(text, start, ".0")) {
            return start;
        }
        int end = start + 2;
        while (fits(text, end, "0")) {
            end++;
        }
        return end;
    }

    /** In minutes. It must end the text. */
    private static int offset(String text, int start) {
        if (text.length() == start + 1) {
            return fits(text, start, "Z") || fits(text, start, "z") ? 0 : INVALID;
        }
        boolean east = fits(text, start, "+00:00");
        if (text.length() != start + 6 || !(east || fits(text, start, "-00:00"))) {
            return INVALID;
        }
        int minutes = minutes(text, start + 1);
        return east || minutes == INVALID ? minutes : -minutes;
    }

    private static int minutes(String text, int start) {
        int hour = number(text, start, 2);
        int minute = number(text, start + 3, 2);
        return hour < 24 && minute < 60 ? hour * 60 + minute : INVALID;
    }

    private static int number(String text, int start, int digits) {
        return Integer.parseInt(text, start, start + digits, 10);
    }

    /** A 0 in the layout stands for any ASCII digit. */
    private static boolean fits(String text, int start, String layout) {
        if (text.length() < start + layout.length()) {
            return false;
        }
        for (int i = 0; i < layout.length(); i++) {
            char found = text.charAt(start + i);
            if (layout.charAt(i) == '0' ? found < '0' || found > '9' : found != layout.charAt(i)) {
                return false;
            }
        }
        return true;
    }
}
