package dev.waybill.webhook;

import java.time.Clock;
import java.time.Duration;

/** One way of signing a request, with the secrets that are accepted. It makes a message only of what is signed. */
interface Scheme {

    Scheme withSecret(String secret);

    default boolean signsTime() {
        return true;
    }

    Verdict verify(ReceivedHeaders headers, byte[] body, Window window);

    /** The times at which a request may have been signed. */
    record Window(Duration tolerance, Clock clock) {

        static boolean isSeconds(String timestamp) {
            return timestamp.matches("[0-9]{1,18}");
        }

        boolean excludes(String seconds) {
            return Math.abs(clock.instant().getEpochSecond() - Long.parseLong(seconds)) > tolerance.toSeconds();
        }

        Verdict refusal(String timestampName) {
            return Verdict.refused(401, timestampName + " is more than " + tolerance.toSeconds() + " s from now.");
        }
    }
}
