package dev.waybill.internal.deliver.policy;

import dev.waybill.Retry;
import dev.waybill.internal.observing.Observers;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The log lines and counts of events that did not go well. They name the event and never quote its payload. */
public record AttemptLog(String listener, Observers observers) {

    private static final Logger log = LoggerFactory.getLogger(AttemptLog.class);

    /** In an outage a summary stands for the line. */
    public void retrying(String event, int attempt, Retry retry, Duration delay, String error, boolean inOutage) {
        observers.retrying(listener);
        if (inOutage) {
            log.debug("Subscription {}: {} failed attempt {}. {}", listener, event, attempt, error);
            return;
        }
        log.warn(
                "Subscription {}: {} failed attempt {} of {}, and is tried again in {} ms. {}",
                listener,
                event,
                attempt,
                retry.attempts(),
                delay.toMillis(),
                attempt == 1 ? error : error.lines().findFirst().orElse(""));
    }

    public void failed(String event, int attempt, String error) {
        observers.failed(listener);
        log.error(
                "Subscription {}: {} is FAILED after attempt {}, until it is retried or skipped. {}",
                listener,
                event,
                attempt,
                error);
    }

    public void serviceDown(String error) {
        log.warn(
                "Subscription {}: its service is down, and Waybill keeps trying. {}",
                listener,
                error.lines().findFirst().orElse(""));
    }

    public void expired(String event) {
        log.warn("Subscription {}: {} has expired, and is not sent.", listener, event);
    }
}
