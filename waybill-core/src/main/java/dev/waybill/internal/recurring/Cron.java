package dev.waybill.internal.recurring;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import dev.waybill.internal.check.Text;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The readings of a clock that an expression names. It knows no zones, and only it names the optional library. */
final class Cron {

    private static final int MINUTE = 1;
    private static final int HOUR = 2;
    private static final int DAY = 3;
    private static final int MONTH = 4;
    private static final int WEEKDAY = 5;
    private static final List<String> MONTHS = List.of("JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC".split(" "));
    private static final Pattern RANGE = Pattern.compile("(\\d{1,2}|[A-Z]{3})-(\\d{1,2}|[A-Z]{3})");
    private static final LocalDateTime SOME_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    final String text;

    /** The shortest stretch of the calendar after which it repeats. */
    final ChronoUnit period;

    final boolean everyHour;

    /** One for each item of the day's field, since the library passes over an L that stands in a list. */
    private final List<ExecutionTime> alternatives = new ArrayList<>();

    Cron(String expression) {
        text = expression.strip().replaceAll("\\s+", " ");
        String[] fields = text.toUpperCase(Locale.ROOT).replace('?', '*').split(" ", -1);
        if (fields.length != 6 || text.contains("|")) {
            throw wrong("Give six fields, seconds first. \"0 0 2 * * *\" is every day at 02:00.");
        }
        requireForwards(fields[DAY] + " " + fields[MONTH]);
        // Dialects differ on the day from which these count.
        if (fields[WEEKDAY].contains("/")) {
            throw wrong("Name the days of the week without a step, as in MON,WED,FRI.");
        }
        everyHour = fields[HOUR].equals("*");
        period = periodOf(fields);
        for (String day : fields[DAY].split(",", -1)) {
            // The library gets these wrong, at least in February.
            if (day.matches("(28|29|3\\d)W|L-(28|29|3\\d)|\\d+L")) {
                throw wrong("The day " + day + " is not supported. L is the last day, and LW the last weekday.");
            }
            fields[DAY] = day;
            alternatives.add(parse(String.join(" ", fields)));
        }
        after(SOME_TIME);
    }

    LocalDateTime after(LocalDateTime time) {
        return alternatives.stream()
                .map(each -> each.nextExecution(time.atZone(ZoneOffset.UTC)))
                .flatMap(Optional::stream)
                .map(ZonedDateTime::toLocalDateTime)
                .min(Comparator.naturalOrder())
                .orElseThrow(() -> wrong("It names a day that never comes."));
    }

    private static ChronoUnit periodOf(String[] fields) {
        return Stream.of(
                        Map.entry(MONTH, ChronoUnit.YEARS),
                        Map.entry(DAY, ChronoUnit.MONTHS),
                        Map.entry(WEEKDAY, fields[WEEKDAY].matches(".*[L#].*") ? ChronoUnit.MONTHS : ChronoUnit.WEEKS),
                        Map.entry(HOUR, ChronoUnit.DAYS),
                        Map.entry(MINUTE, ChronoUnit.HOURS))
                .filter(field -> !fields[field.getKey()].equals("*"))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(ChronoUnit.MINUTES);
    }

    /** The library would read only the first value of such a range. */
    private void requireForwards(String fields) {
        for (Matcher range = RANGE.matcher(fields); range.find(); ) {
            if (number(range.group(1)) > number(range.group(2))) {
                throw wrong("The range " + range.group() + " runs backwards. Give two ranges, as in NOV-DEC,JAN-FEB.");
            }
        }
    }

    private static int number(String value) {
        return Character.isDigit(value.charAt(0)) ? Integer.parseInt(value) : MONTHS.indexOf(value) + 1;
    }

    private ExecutionTime parse(String expression) {
        CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.SPRING53));
        try {
            return ExecutionTime.forCron(parser.parse(expression));
        } catch (RuntimeException e) {
            throw wrong(
                    Text.clean(String.valueOf(e.getMessage()).replace("Failed to parse cron expression. ", ""), 200));
        }
    }

    private IllegalArgumentException wrong(String why) {
        return new IllegalArgumentException("The cron expression " + Text.quote(text) + " cannot be used. " + why);
    }
}
