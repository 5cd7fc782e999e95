package dev.waybill.dashboard.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import java.time.Instant;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParamsTest {
    @ParameterizedTest
    @CsvSource({
        "2026-01-31, 2026-01-31T00:00:00Z",
        "' 2026-01-31 09:00 ', 2026-01-31T09:00:00Z",
        "2026-01-31T09:00, 2026-01-31T09:00:00Z",
        "2026-01-31 09:00:01.250 UTC, 2026-01-31T09:00:01.250Z",
        "2026-01-31t09:00:01.123456z, 2026-01-31T09:00:01.123456Z",
        "2026-01-31T09:00+05:30, 2026-01-31T03:30:00Z",
        "2026-01-31 09:00:00-05, 2026-01-31T14:00:00Z"
    })
    void aTimeIsInUtcUnlessItHasAnOffset(String text, Instant expected) {
        assertThat(time(text)).contains(expected);
    }

    /** In a query, a plus that is not encoded arrives as a space. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "today",
                "2026-02-30",
                "2026-01-31-09",
                "2026-01-31T25:00",
                "2026-01-31 09:00 CET",
                "2026-01-31T09:00 01:00"
            })
    void whatIsNoTimeIsRefused(String text) {
        assertThatExceptionOfType(Refusal.class).isThrownBy(() -> time(text));
    }

    private static Optional<Instant> time(String text) {
        Params params = new Params();
        params.add("since", text);
        return params.time("since");
    }
}
