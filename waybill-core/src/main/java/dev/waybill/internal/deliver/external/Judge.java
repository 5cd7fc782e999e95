package dev.waybill.internal.deliver.external;

import dev.waybill.Retry;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.deliver.external.CallFailure.Effect;
import dev.waybill.internal.deliver.external.CallFailure.Kind;
import dev.waybill.internal.deliver.policy.AttemptLog;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.deliver.policy.UnfinishedAttempts;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.store.LeaseStore.End;
import dev.waybill.internal.store.LeaseStore.Ending;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Outage;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An external listener's policy: whether a leased event is sent, and what becomes of it afterwards. */
final class Judge {

    private static final String PARKED =
            "The outcome is unknown, so it was not sent again. Check the other side," + " then retry it or skip it.\n";
    private static final String DIED = "No end of an earlier attempt is on record: its process died, froze or lost the"
            + " database, or the database was restored.";
    private static final String STOPPED = "An attempt was interrupted when its node stopped.";

    private final ExternalSubscription subscription;
    private final Retry retry;
    private final AttemptLog log;
    private final OutageTracker outages;
    private final Runnable serviceGone;
    private long askedToWaitUntil;
    private long marksAreReportedUntil;

    Judge(ExternalSubscription subscription, OutageTracker outages, Observers observers, Runnable serviceGone) {
        this.log = new AttemptLog(subscription.name(), observers);
        this.serviceGone = serviceGone;
        this.subscription = subscription;
        this.retry = subscription.retry();
        this.outages = outages;
    }

    /** The ending of an event that needs no call, or null. */
    @Nullable
    Ending beforeCall(Lease lease, int unfinishedInARow) {
        if (lease.claimed()) {
            log.observers().duplicate(subscription.name());
            return finished(lease, End.DONE);
        }
        if (lease.takenOver() && subscription.parks()) {
            return failed(lease, true, true, PARKED + DIED);
        }
        if (unfinishedInARow >= UnfinishedAttempts.LIMIT) {
            return failed(
                    lease, true, true, DIED + " That has happened again and again, so the event may be the cause.");
        }
        if (lease.takenOver() && mustAsk(lease)) {
            // One lease past the attempts is for asking. If that one died too, asking is what kills.
            return lease.number() - 2 > retry.attempts()
                    ? failed(lease, true, true, DIED)
                    : undone(lease, settlingTime(), DIED);
        }
        return maySend(lease) || mustAsk(lease) ? null : notSent(lease);
    }

    boolean maySend(Lease lease) {
        boolean outOfAttempts = lease.number() > retry.attempts() && lease.uncertain();
        return !outOfAttempts && !isExpired(lease);
    }

    /** No call is to begin before then, whatever else is learnt meanwhile. */
    long askedToWaitUntil() {
        return askedToWaitUntil;
    }

    /** The earlier call may still be on its way, and a lookup made now would miss it. */
    Duration settlingTime() {
        return subscription.lookup() == null ? Duration.ZERO : subscription.timeout();
    }

    Ending afterCall(Call call) {
        Lease lease = call.lease;
        Result result = call.result();
        if (result instanceof Result.Threw threw) {
            return threw(call, CallFailure.of(threw.error()), ErrorText.of(threw.error()));
        }
        if (result instanceof Result.Stopped) {
            return subscription.parks()
                    ? failed(lease, false, true, PARKED + STOPPED)
                    : undone(lease, longer(settlingTime(), timeLeft(call)), STOPPED);
        }
        // ServiceDown leaves marks too. Releasing those would skip its pauses, and refund a bad event for ever.
        if (lease.outage() != null && lease.number() > 1 && outages.now() >= marksAreReportedUntil) {
            outages.expectMarks();
        }
        outages.succeeded(call.began);
        if (!(result instanceof Result.Confirmed)) {
            return notSent(lease);
        }
        log.observers().delivered(subscription.name(), lease.event(), lease.number());
        return finished(lease, End.DONE);
    }

    private Ending threw(Call call, CallFailure failure, String error) {
        Lease lease = call.lease;
        boolean unknown = isUnknown(call, failure.effect());
        return switch (failure.kind()) {
            case PERMANENT, SERVICE_GONE -> {
                if (failure.kind() == Kind.SERVICE_GONE) {
                    serviceGone.run();
                }
                yield failed(lease, false, unknown, error);
            }
            case SERVICE_DOWN -> serviceDown(call, failure.delay(), unknown, error);
            case RETRY_AFTER -> charged(lease, failure.delay(), Outage.NONE, unknown, error, false);
            case ORDINARY -> {
                Duration took = Duration.ofNanos(outages.now() - call.began);
                boolean outage = outages.failed(new OutageTracker.Failure(
                        0, lease.attempt().event(), lease.event().key(), lease.number(), took, error));
                yield charged(lease, backoff(lease), outage ? Outage.LASTS : Outage.NONE, unknown, error, outage);
            }
        };
    }

    /** Where a repeat does harm, whatever is not known to have had no effect is unknown. */
    private boolean isUnknown(Call call, Effect effect) {
        boolean cautious = subscription.parks() || subscription.lookup() != null;
        return call.reachedListener() && (effect == Effect.UNKNOWN || (effect == Effect.UNSTATED && cautious));
    }

    /** This lease does not count, and the outcome stays unknown. */
    private Ending undone(Lease lease, Duration delay, String error) {
        return new Ending(lease.attempt(), End.DUE, delay, true, true, Outage.NONE, error);
    }

    /** An interrupt does not recall a request. A stopped call keeps its time, though no more than a lost node's would. */
    private Duration timeLeft(Call call) {
        Duration left = subscription.timeout().minusNanos(outages.now() - call.began);
        return left.compareTo(subscription.lease()) < 0 ? left : subscription.lease();
    }

    private Ending serviceDown(Call call, Duration asked, boolean unknown, String error) {
        Lease lease = call.lease;
        marksAreReportedUntil = outages.now() + longer(retry.maxDelay(), asked).toNanos();
        Duration own = Objects.requireNonNullElse(lease.outage(), Duration.ZERO);
        if (lease.outage() != null && outages.lastSuccessBegan() > call.began - own.toNanos()) {
            // Others get through, so it is this event's failure.
            return charged(lease, longer(backoff(lease), asked), Outage.STARTS, unknown, error, false);
        }
        String problem = "The listener " + subscription.name() + " says that its service is down.";
        if (outages.reportedDown(0, lease.attempt().event(), call.began, problem)) {
            log.serviceDown(error);
        }
        askedToWaitUntil = Math.max(askedToWaitUntil, outages.now() + asked.toNanos());
        if (unknown && subscription.parks()) {
            return parked(lease, error);
        }
        Duration longest = subscription.maxOutage();
        if (longest != null
                && (own.compareTo(longest) > 0 || outages.reportedFor().compareTo(longest) > 0)) {
            outages.stopProbing();
            return charged(lease, longer(backoff(lease), asked), Outage.LASTS, unknown, error, false);
        }
        Duration pause = Duration.ofMillis(Math.min(
                Math.max(own.toMillis() / 2, OutageTracker.FIRST_PROBE_PAUSE.toMillis()),
                OutageTracker.LONGEST_PROBE_PAUSE.toMillis()));
        return new Ending(
                lease.attempt(), End.DUE, settled(longer(pause, asked), unknown), true, unknown, Outage.LASTS, error);
    }

    private Ending charged(
            Lease lease, Duration wait, Outage outage, boolean unknown, String error, boolean summarised) {
        if (unknown && subscription.parks()) {
            return parked(lease, error);
        }
        boolean askOnceMore = unknown && subscription.lookup() != null && lease.number() == retry.attempts();
        if (lease.number() >= retry.attempts() && !askOnceMore) {
            return failed(lease, !maySend(lease), unknown, error);
        }
        Duration delay = settled(wait, unknown);
        log.retrying(lease.event().toString(), lease.number(), retry, delay, error, summarised);
        return new Ending(lease.attempt(), End.DUE, delay, false, unknown, outage, error);
    }

    private Ending parked(Lease lease, String error) {
        return failed(lease, false, true, ErrorText.cut(PARKED + error));
    }

    private Duration settled(Duration delay, boolean unknown) {
        return unknown ? longer(delay, settlingTime()) : delay;
    }

    private Ending notSent(Lease lease) {
        if (isExpired(lease)) {
            log.expired(lease.event().toString());
            return finished(lease, End.EXPIRED);
        }
        return failed(
                lease, true, true, mustAsk(lease) ? "Its attempts are spent, and the lookup finds no effect." : DIED);
    }

    private Ending failed(Lease lease, boolean refund, boolean uncertain, String error) {
        log.failed(lease.event().toString(), lease.number() - (refund ? 1 : 0), error);
        return new Ending(lease.attempt(), End.FAILED, Duration.ZERO, refund, uncertain, Outage.NONE, error);
    }

    private static Ending finished(Lease lease, End end) {
        return new Ending(lease.attempt(), end, Duration.ZERO, false, false, Outage.NONE, null);
    }

    private Duration backoff(Lease lease) {
        return Backoff.after(lease.number(), retry.firstDelay(), retry.maxDelay());
    }

    private static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }

    private boolean mustAsk(Lease lease) {
        return lease.uncertain() && subscription.lookup() != null;
    }

    private boolean isExpired(Lease lease) {
        Duration limit = subscription.expireAfter();
        return limit != null && lease.age().compareTo(limit) > 0;
    }
}
