package dev.waybill.webhook;

import java.math.BigInteger;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Reads {@code Retry-After}: seconds, or a date in any of HTTP's three forms. */
final class RetryAfterHeader {

    private static final BigInteger LONGEST = BigInteger.valueOf(Integer.MAX_VALUE);

    private RetryAfterHeader() {}

    /** Empty if the header is missing or malformed. */
    static Optional<Duration> delay(HttpHeaders headers, Instant now) {
        String text = headers.firstValue("Retry-After").orElse("").strip();
        if (text.matches("[0-9]{1,100}")) {
            return Optional.of(
                    Duration.ofSeconds(new BigInteger(text).min(LONGEST).longValue()));
        }
        // The date is by the endpoint's clock, which need not agree with this node's.
        Instant theirNow =
                headers.firstValue("Date").flatMap(date -> date(date, now)).orElse(now);
        return date(text, now).map(then -> between(theirNow, then));
    }

    private static Duration between(Instant now, Instant then) {
        Instant latest = now.plusSeconds(LONGEST.longValue());
        return then.isAfter(now) ? Duration.between(now, then.isAfter(latest) ? latest : then) : Duration.ZERO;
    }

    private static Optional<Instant> date(String text, Instant now) {
        String withoutWeekday = text.replaceFirst("^[A-Za-z]+,? +", "").replaceAll(" +", " ");
        for (DateTimeFormatter form : forms(now)) {
            try {
                return Optional.of(LocalDateTime.parse(withoutWeekday, form).toInstant(ZoneOffset.UTC));
            } catch (DateTimeParseException ignored) {
                // It may be in the next form.
            }
        }
        return Optional.empty();
    }

    private static List<DateTimeFormatter> forms(Instant now) {
        // A year of two digits is at most 50 years ahead.
        int earliestYear = now.atOffset(ZoneOffset.UTC).getYear() - 49;
        return List.of(
                DateTimeFormatter.ofPattern("d MMM uuuu HH:mm:ss 'GMT'", Locale.US),
                new DateTimeFormatterBuilder()
                        .appendPattern("d-MMM-")
                        .appendValueReduced(ChronoField.YEAR, 2, 2, earliestYear)
                        .appendPattern(" HH:mm:ss 'GMT'")
                        .toFormatter(Locale.US),
                DateTimeFormatter.ofPattern("MMM d HH:mm:ss uuuu", Locale.US));
    }
}
