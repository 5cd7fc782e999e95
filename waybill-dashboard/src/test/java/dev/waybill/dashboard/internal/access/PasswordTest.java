package dev.waybill.dashboard.internal.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.dashboard.internal.http.Cookies;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class PasswordTest {
    private static final String RIGHT = "correct horse battery";

    private Instant now = Instant.parse("2026-01-31T09:00:00Z");
    private final Password password = new Password(RIGHT, () -> now);
    private final Cookies cookies = new Cookies("", false);

    @Test
    void aSessionHoldsForTwelveHoursWhereverThePasswordIsTheSame() {
        password.signIn("Ada Lovelace", RIGHT, "::1", cookies);

        now = now.plus(Duration.ofHours(11));
        assertThat(new Password(RIGHT, () -> now).inSession(cookies)).contains("Ada Lovelace");
        assertThat(new Password(RIGHT + "!", () -> now).inSession(cookies)).isEmpty();
        now = now.plus(Duration.ofHours(1));
        assertThat(password.inSession(cookies)).isEmpty();
    }

    @Test
    void anAlteredSessionIsNone() {
        password.signIn("Ada", RIGHT, "::1", cookies);

        cookies.set("session", cookies.get("session").orElseThrow().replace("Ada", "Bob"));

        assertThat(password.inSession(cookies)).isEmpty();
    }

    @Test
    void tenWrongPasswordsStopTheirAddressForAMinute() {
        for (int i = 0; i < 10; i++) {
            assertThatThrownBy(() -> password.signIn("Ada", "wrong", "192.0.2.7", cookies))
                    .hasMessage("That is not the password.");
        }

        assertThatThrownBy(() -> password.signIn("Ada", RIGHT, "192.0.2.7", cookies))
                .hasMessageContaining("Wait a minute");
        password.signIn("Bob", RIGHT, "192.0.2.8", cookies);
        now = now.plusSeconds(60);
        password.signIn("Ada", RIGHT, "192.0.2.7", cookies);
        assertThat(password.inSession(cookies)).contains("Ada");
    }
}
