package dev.waybill.internal.external;

import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.RetryAfter;
import dev.waybill.ServiceDown;
import dev.waybill.ServiceGone;
import dev.waybill.UnknownOutcome;
import dev.waybill.internal.background.AttemptLog;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.observing.Observers;
import dev.waybill.internal.store.LeaseStore.End;
import dev.waybill.internal.store.LeaseStore.Ending;
import dev.waybill.internal.store.LeaseStore.Lease;
import dev.waybill.internal.store.LeaseStore.Outage;
import dev.waybill.internal.subscription.ExternalSubscription;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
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
    private final Breaker breaker;
    private final Runnable serviceGone;

    Judge(ExternalSubscription subscription, Breaker breaker, Observers observers, Runnable serviceGone) {
        this.log = new AttemptLog(subscription.name(), observers);
        this.serviceGone = serviceGone;
        this.subscription = subscription;
        this.retry = subscription.retry();
        this.breaker = breaker;
    }

    /** The ending of an event that needs no call, or null. */
    @Nullable
    Ending beforeCall(Lease lease) {
        if (lease.claimed()) {
            log.observers().duplicate(subscription.name());
            return finished(lease, End.DONE);
        }
        if (lease.takenOver() && subscription.parks()) {
            return failed(lease, true, true, PARKED + DIED);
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

    Ending afterCall(Call call, long now) {
        Lease lease = call.lease;
        Result result = call.result();
        if (result instanceof Result.Threw threw) {
            return threw(call, threw.error(), now);
        }
        if (result instanceof Result.Stopped) {
            return subscription.parks()
                    ? failed(lease, false, true, PARKED + STOPPED)
                    : undone(lease, longer(settlingTime(), timeLeft(call, now)), STOPPED);
        }
        boolean wasDown = breaker.isDown();
        breaker.succeeded(call.began);
        if (wasDown && !breaker.isDown()) {
            log.serviceBack();
        }
        if (!(result instanceof Result.Confirmed)) {
            return notSent(lease);
        }
        log.observers().delivered(subscription.name(), lease.event(), lease.number());
        return finished(lease, End.DONE);
    }

    /** The outermost exception that says something decides. */
    private Ending threw(Call call, Throwable error, long now) {
        Lease lease = call.lease;
        String text = ErrorText.of(error);
        for (Throwable cause : ErrorText.causes(error)) {
            if (cause instanceof PermanentFailure) {
                if (cause instanceof ServiceGone) {
                    serviceGone.run();
                }
                return failed(lease, false, false, text);
            } else if (cause instanceof ServiceDown down) {
                return serviceDown(call, down.pause(), text, now);
            } else if (cause instanceof RetryAfter later) {
                return charged(lease, later.delay(), Outage.NONE, false, text);
            } else if (cause instanceof UnknownOutcome) {
                return unknown(lease, text);
            }
        }
        return leavesOutcomeUnknown(ErrorText.causes(error))
                ? unknown(lease, text)
                : charged(lease, backoff(lease), Outage.NONE, false, text);
    }

    private Ending unknown(Lease lease, String error) {
        return subscription.parks()
                ? failed(lease, false, true, ErrorText.cut(PARKED + error))
                : charged(lease, longer(backoff(lease), settlingTime()), Outage.NONE, true, error);
    }

    /** This lease does not count, and the outcome stays unknown. */
    private Ending undone(Lease lease, Duration delay, String error) {
        return new Ending(lease.attempt(), End.DUE, delay, true, true, Outage.NONE, error);
    }

    /** An interrupt does not recall a request. A stopped call keeps its time, though no more than a lost node's would. */
    private Duration timeLeft(Call call, long now) {
        Duration left = subscription.timeout().minusNanos(now - call.began);
        return left.compareTo(subscription.lease()) < 0 ? left : subscription.lease();
    }

    /** The earlier call may still be on its way, and a lookup made now would miss it. */
    private Duration settlingTime() {
        return subscription.lookup() == null ? Duration.ZERO : subscription.timeout();
    }

    private Ending serviceDown(Call call, Duration asked, String error, long now) {
        Lease lease = call.lease;
        Duration own = Objects.requireNonNullElse(lease.outage(), Duration.ZERO);
        if (lease.outage() != null && breaker.succeededSince(call.began - own.toNanos())) {
            // Others get through, so it is this event's failure.
            return charged(lease, longer(backoff(lease), asked), Outage.STARTS, false, error);
        }
        if (!breaker.isDown()) {
            log.serviceDown(error);
        }
        breaker.reportedDown(lease.attempt().event(), call.began, now);
        breaker.askedToWait(now + asked.toNanos());
        Duration longest = subscription.maxOutage();
        if (longest != null
                && (own.compareTo(longest) > 0 || breaker.downFor(now).compareTo(longest) > 0)) {
            breaker.stopPausing();
            return charged(lease, longer(backoff(lease), asked), Outage.LASTS, false, error);
        }
        long delay = Math.min(
                Math.max(own.toMillis() / 2, Breaker.FIRST_PAUSE.toMillis()), Breaker.LONGEST_PAUSE.toMillis());
        return new Ending(
                lease.attempt(), End.DUE, longer(Duration.ofMillis(delay), asked), true, false, Outage.LASTS, error);
    }

    private Ending charged(Lease lease, Duration delay, Outage outage, boolean uncertain, String error) {
        boolean askOnceMore = uncertain && subscription.lookup() != null && lease.number() == retry.attempts();
        if (lease.number() >= retry.attempts() && !askOnceMore) {
            return failed(lease, !maySend(lease), uncertain, error);
        }
        log.retrying(lease.event().toString(), lease.number(), retry, delay, error);
        return new Ending(lease.attempt(), End.DUE, delay, false, uncertain, outage, error);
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

    /** The call may have got through, unless it never connected. The HTTP client's module is not needed for a name. */
    private static boolean leavesOutcomeUnknown(List<Throwable> causes) {
        boolean neverConnected = causes.stream()
                .anyMatch(cause -> cause instanceof ConnectException
                        || cause instanceof NoRouteToHostException
                        || cause instanceof UnknownHostException
                        || cause.getClass().getName().equals("java.net.http.HttpConnectTimeoutException"));
        return !neverConnected
                && causes.stream()
                        .anyMatch(cause -> cause instanceof IOException
                                || cause instanceof TimeoutException
                                || cause instanceof InterruptedException
                                || cause instanceof Error);
    }
}
