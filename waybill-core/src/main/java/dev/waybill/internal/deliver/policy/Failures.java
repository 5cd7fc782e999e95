package dev.waybill.internal.deliver.policy;

import dev.waybill.internal.deliver.policy.AttemptOutcome.Kind;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.store.OutageMark;
import dev.waybill.internal.store.StoredEvent;
import dev.waybill.internal.tenancy.Tenancy;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where one subscription's failed attempts go on one node: to the outage tracker, the retry policy and the log. */
public record Failures(
        String subscription, RetryPolicy policy, OutageTracker outages, Observers observers, Tenancy tenancy) {

    private static final Logger log = LoggerFactory.getLogger(Failures.class);

    /**
     * An attempt that went wrong.
     *
     * @param number which one it was, from 1
     * @param began when, on the tracker's clock
     * @param markedFor for how long the event's row had been marked as meeting an outage, if it had
     * @param othersGotThrough whether any did since it was marked
     */
    public record Failure(
            int lane,
            StoredEvent event,
            int number,
            long began,
            @Nullable Duration markedFor,
            boolean othersGotThrough,
            AttemptOutcome outcome) {}

    public Decision decide(Failure failure) {
        AttemptOutcome outcome = failure.outcome();
        boolean nearlyAllFail = outcome.kind() == Kind.ERROR
                && outages.failed(new OutageTracker.Failure(
                        failure.lane(),
                        failure.event().position(),
                        tenancy.isInATenantsDatabase()
                                ? ""
                                : failure.event().mark().name(),
                        failure.event().key(),
                        failure.number(),
                        Duration.ofNanos(outages.now() - failure.began()),
                        outcome.error()));
        return policy.decide(
                outcome,
                new RetryPolicy.Situation(
                        failure.number(),
                        Objects.requireNonNullElse(failure.markedFor(), Duration.ZERO),
                        outages.reportedFor(),
                        failure.othersGotThrough(),
                        nearlyAllFail,
                        ThreadLocalRandom.current().nextDouble()));
    }

    /** Logs and counts a decision. The lines name the event, and never quote its payload. */
    public void report(StoredEvent event, int attempt, Decision decision) {
        Duration delay = decision.delay();
        String error = decision.error();
        if (delay == null) {
            observers.failed(subscription);
            log.error(
                    "Subscription {}: {} is FAILED after attempt {}, until it is retried or skipped. {}",
                    subscription,
                    event,
                    attempt,
                    error);
        } else if (decision.mark() == OutageMark.INFERRED) {
            observers.retrying(subscription);
            outages.marked();
            // The tracker's summary stands for the line.
            log.debug("Subscription {}: {} failed attempt {}. {}", subscription, event, attempt, error);
        } else if (decision.spendsAttempt()) {
            observers.retrying(subscription);
            log.warn(
                    "Subscription {}: {} failed attempt {} of {}, and is tried again in {} ms. {}",
                    subscription,
                    event,
                    attempt,
                    policy.retry().attempts(),
                    delay.toMillis(),
                    attempt == 1 ? error : error.lines().findFirst().orElse(""));
        }
    }
}
