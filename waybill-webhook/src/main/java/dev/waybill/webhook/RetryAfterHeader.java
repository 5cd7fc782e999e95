package dev.waybill.webhook;

import java.math.BigInteger;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;

/** Reads {@code Retry-After}: seconds, or a date in any of HTTP's three forms. */
final class RetryAfterHeader {

    private static final BigInteger LONGEST = BigInteger.valueOf(Integer.MAX_VALUE);

    /** A year of two digits is read as 20xx. One that meant 19xx then has the wrong weekday, and is refused. */
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern(
                    "[EEE, d MMM uuuu HH:mm:ss 'GMT'][EEEE, d-MMM-uu HH:mm:ss 'GMT'][EEE MMM [ ]d HH:mm:ss uuuu]",
                    Locale.US)
            .withZone(ZoneOffset.UTC);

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
                headers.firstValue("Date").flatMap(RetryAfterHeader::date).orElse(now);
        return date(text).map(then -> between(theirNow, then));
    }

    private static Duration between(Instant now, Instant then) {
        Instant latest = now.plusSeconds(LONGEST.longValue());
        return then.isAfter(now) ? Duration.between(now, then.isAfter(latest) ? latest : then) : Duration.ZERO;
    }

    private static Optional<Instant> date(String text) {
        try {
            return Optional.of(DATE.parse(text, Instant::from));
        } catch (DateTimeParseException malformed) {
            return Optional.empty();
        }
    }
}
