package dev.waybill.internal.deliver.external;

import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.deliver.external.CallFailure.Effect;
import dev.waybill.internal.deliver.policy.AttemptOutcome;
import dev.waybill.internal.deliver.policy.Decision;
import dev.waybill.internal.deliver.policy.Failures;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.deliver.policy.RetryPolicy;
import dev.waybill.internal.deliver.policy.RetryPolicy.OnUnknown;
import dev.waybill.internal.sealing.DeliveryPipeline;
import dev.waybill.internal.store.LeaseStore.Disposition;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Settlement;
import dev.waybill.internal.store.OutageMark;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports what became of leases and calls to the retry policy, and turns its decisions into settlements. */
final class Outcomes {

    private static final Logger log = LoggerFactory.getLogger(Outcomes.class);

    private static final String DIED = "No end of an earlier attempt is on record: its process died, froze or lost the"
            + " database, or the database was restored or lost commits in a failover.";
    private static final String STOPPED = "An attempt was interrupted when its node stopped.";
    private static final String NOT_FOUND = "Its attempts are spent, and the lookup finds no effect.";

    final RetryPolicy policy;
    private final ExternalSubscription subscription;
    private final OutageTracker outages;
    private final Failures failures;
    private final Runnable serviceGone;
    private long askedToWaitUntil;

    Outcomes(
            ExternalSubscription subscription, OutageTracker outages, DeliveryPipeline pipeline, Runnable serviceGone) {
        boolean asks = subscription.lookup() != null;
        this.policy = new RetryPolicy(
                subscription.retry(),
                subscription.maxOutage(),
                OutageTracker.LONGEST_PROBE_PAUSE,
                subscription.parks() ? OnUnknown.FAIL : asks ? OnUnknown.ASK_FIRST : OnUnknown.REPEAT,
                asks ? subscription.timeout() : Duration.ZERO);
        this.subscription = subscription;
        this.outages = outages;
        this.failures = new Failures(subscription.name(), policy, outages, pipeline.observers(), pipeline.tenancy());
        this.serviceGone = serviceGone;
    }

    /** The settlement of an event that needs no call, or null. */
    @Nullable
    Settlement withoutCall(Lease lease, int unfinishedInARow) {
        if (lease.claimed()) {
            failures.observers().duplicate(subscription.name());
            return finished(lease, Disposition.DONE);
        }
        Decision decision = lease.takenOver() ? policy.afterTakeover(lease.number(), unfinishedInARow, DIED) : null;
        if (decision != null) {
            return inDoubt(lease, decision, true);
        }
        return maySend(lease) || mustAsk(lease) ? null : notSent(lease);
    }

    boolean maySend(Lease lease) {
        return policy.maySend(lease.number(), lease.uncertain()) && !isExpired(lease);
    }

    /** No call is to begin before then, whatever else is learnt meanwhile. */
    long askedToWaitUntil() {
        return askedToWaitUntil;
    }

    Settlement afterCall(Call call) {
        Lease lease = call.lease;
        Result result = call.result();
        if (result instanceof Result.Threw threw) {
            return failed(call, outcomeOf(call, threw.error()));
        }
        if (result instanceof Result.Stopped) {
            Decision decision = policy.afterInterrupt(timeLeft(call), STOPPED);
            return inDoubt(lease, decision, decision.delay() != null);
        }
        if (lease.outage() != null && lease.number() > 1) {
            // Another node may have marked it, and then others too.
            outages.expectMarks();
        }
        outages.succeeded(call.began);
        if (!(result instanceof Result.Confirmed)) {
            return notSent(lease);
        }
        failures.observers().delivered(subscription.name(), lease.event(), lease.number());
        return finished(lease, Disposition.DONE);
    }

    private AttemptOutcome outcomeOf(Call call, Throwable error) {
        CallFailure failure = CallFailure.of(error);
        if (failure.kind() == CallFailure.Kind.SERVICE_GONE) {
            serviceGone.run();
        }
        AttemptOutcome.Kind kind = switch (failure.kind()) {
            case ORDINARY -> AttemptOutcome.Kind.ERROR;
            case RETRY_AFTER -> AttemptOutcome.Kind.RETRY_AFTER;
            case SERVICE_DOWN -> AttemptOutcome.Kind.SERVICE_DOWN;
            case PERMANENT, SERVICE_GONE -> AttemptOutcome.Kind.PERMANENT;
        };
        // Where a repeat does harm, whatever is not known to have had no effect is unknown.
        boolean unknown = failure.effect() == Effect.UNKNOWN
                || (failure.effect() == Effect.UNSTATED && policy.onUnknown() != OnUnknown.REPEAT);
        return new AttemptOutcome(kind, unknown && call.reachedListener(), failure.delay(), ErrorText.of(error));
    }

    private Settlement failed(Call call, AttemptOutcome outcome) {
        Lease lease = call.lease;
        Duration markedFor = lease.outage();
        boolean othersGotThrough = markedFor != null && outages.lastSuccessBegan() > call.began - markedFor.toNanos();
        if (outcome.kind() == AttemptOutcome.Kind.SERVICE_DOWN && !othersGotThrough) {
            reportDown(call, outcome);
        }
        Decision decision = failures.decide(new Failures.Failure(
                0, lease.event(), lease.number(), call.began, markedFor, othersGotThrough, outcome));
        // A last attempt that only asked the lookup does not count.
        boolean refund = !decision.spendsAttempt() || (decision.delay() == null && !maySend(lease));
        failures.report(lease.event(), lease.number() - (refund ? 1 : 0), decision);
        return settlement(lease, decision, refund, outcome.effectUnknown());
    }

    private void reportDown(Call call, AttemptOutcome outcome) {
        String problem = "The listener " + subscription.name() + " says that its service is down.";
        if (outages.reportedDown(0, call.lease.event().position(), call.began, problem)) {
            log.warn(
                    "Subscription {}: its service is down, and Waybill keeps trying. {}",
                    subscription.name(),
                    outcome.error().lines().findFirst().orElse(""));
        }
        askedToWaitUntil =
                Math.max(askedToWaitUntil, outages.now() + outcome.askedDelay().toNanos());
        if (policy.isOutlastedBy(outages.reportedFor())
                || policy.isOutlastedBy(Objects.requireNonNullElse(call.lease.outage(), Duration.ZERO))) {
            outages.stopProbing();
        }
    }

    /** An interrupt does not recall a request. A stopped call keeps its time, though no more than a lost node's would. */
    private Duration timeLeft(Call call) {
        Duration left = subscription.timeout().minusNanos(outages.now() - call.began);
        return left.compareTo(subscription.lease()) < 0 ? left : subscription.lease();
    }

    private Settlement notSent(Lease lease) {
        if (isExpired(lease)) {
            log.warn("Subscription {}: {} has expired, and is not sent.", subscription.name(), lease.event());
            return finished(lease, Disposition.EXPIRED);
        }
        return inDoubt(lease, Decision.fail(mustAsk(lease) ? NOT_FOUND : DIED), true);
    }

    /** No attempt has failed here, so there is only something to report if the event becomes FAILED. */
    private Settlement inDoubt(Lease lease, Decision decision, boolean refund) {
        if (decision.delay() == null) {
            failures.report(lease.event(), lease.number() - (refund ? 1 : 0), decision);
        }
        return settlement(lease, decision, refund, true);
    }

    private static Settlement settlement(Lease lease, Decision decision, boolean refund, boolean uncertain) {
        Duration delay = decision.delay();
        return new Settlement(
                lease.attempt(),
                delay == null ? Disposition.FAILED : Disposition.DUE,
                delay == null ? Duration.ZERO : delay,
                refund,
                uncertain,
                decision.mark(),
                decision.error());
    }

    private static Settlement finished(Lease lease, Disposition disposition) {
        return new Settlement(lease.attempt(), disposition, Duration.ZERO, false, false, OutageMark.NONE, null);
    }

    private boolean mustAsk(Lease lease) {
        return lease.uncertain() && subscription.lookup() != null;
    }

    private boolean isExpired(Lease lease) {
        Duration limit = subscription.expireAfter();
        return limit != null && lease.age().compareTo(limit) > 0;
    }
}
