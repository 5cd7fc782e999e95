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
                "Subscription {}: {} failed attempt {} of {}, and is tried again in {} ms. {}",
                listener,
                event,
                attempt,
                retry.attempts(),
                delay.toMillis(),
                attempt == 1 ? error : error.lines().findFirst().orElse(""));
    }

    public static void failed(String listener, String event, int attempt, String error) {
        log.error(
                "Subscription {}: {} is FAILED after attempt {}, until it is retried or skipped. {}",
                listener,
                event,
                attempt,
                error);
    }

    public static void serviceDown(String listener, String error) {
        log.warn(
                "Subscription {}: its service is down, and Waybill keeps trying. {}",
                listener,
                error.lines().findFirst().orElse(""));
    }

    public static void serviceBack(String listener) {
        log.info("Subscription {}: its service answers again.", listener);
    }

    public static void expired(String listener, String event) {
        log.warn("Subscription {}: {} has expired, and is not sent.", listener, event);
    }
}
