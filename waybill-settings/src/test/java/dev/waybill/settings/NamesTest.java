package dev.waybill.settings;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class NamesTest {

    @Test
    void aBuildersMessageNamesSettingsAsTheyAreWritten() {
        assertThat(Names.asSettings("maxDelay is 1 h. Lower firstDelay, or set dropStale or caCertificate."))
                .isEqualTo("max-delay is 1 h. Lower first-delay, or set drop-stale or ca-certificate.");
    }

    @Test
    void pathsCallsAndOtherWordsStay() {
        String message = "Cannot read /etc/keyStore or keyStore.p12 for toBilling. See named(n).startFrom(now).";

        assertThat(Names.asSettings(message)).isEqualTo(message);
    }
}
