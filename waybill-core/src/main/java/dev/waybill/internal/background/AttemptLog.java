package dev.waybill.internal.background;

import dev.waybill.Retry;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log lines about events that did not go well. They name the event and never quote its payload. */
public final class AttemptLog {

    private static final Logger log = LoggerFactory.getLogger(AttemptLog.class);

    private AttemptLog() {}

    public static void retrying(String listener, String event, int attempt, Retry retry, Duration delay, String error) {
        log.warn(
                "Listener {}: {} failed attempt {} of {}, and is tried again in {} ms. {}",
                listener,
                event,
                attempt,
                retry.attempts(),
                delay.toMillis(),
                attempt == 1 ? error : error.lines().findFirst().orElse(""));
    }

    public static void failed(String listener, String event, int attempt, String error) {
        log.error(
                "Listener {}: {} is FAILED after attempt {}, until it is retried or skipped. {}",
                listener,
                event,
                attempt,
                error);
    }

    public static void expired(String listener, String event) {
        log.warn("Listener {}: {} has expired, and is not sent.", listener, event);
    }
}
