package dev.waybill.internal.deliver.policy;

import dev.waybill.Retry;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.deliver.policy.Decision.Action;
import dev.waybill.internal.store.OutageMark;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What follows a failed attempt, for every kind of subscription. It reads no clock and keeps no state.
 *
 * @param maxOutage how long a reported outage spends no attempts, or null for ever
 * @param longestProbePause it bounds how long delivery takes to resume after a reported outage
 * @param settlingTime how long an earlier call may still be on its way, so that a lookup would miss it
 */
public record RetryPolicy(
        Retry retry,
        @Nullable Duration maxOutage,
        Duration longestProbePause,
        OnUnknown onUnknown,
        Duration settlingTime) {

    /** So many attempts in a row that never finish make an event FAILED, since it may be killing the process. */
    public static final int MAX_UNFINISHED = 5;

    public static final String NOT_SENT_AGAIN =
            "The outcome is unknown, so it was not sent again. Check the other side, then retry it or skip it.\n";

    /** What to do when an outside effect may be there. */
    public enum OnUnknown {
        REPEAT,
        ASK_FIRST,
        FAIL
    }

    /**
     * What is known besides the outcome.
     *
     * @param attempt which one failed, from 1
     * @param eventDownFor for how long this event has met an outage
     * @param subscriptionDownFor for how long this node has been told of one
     * @param othersGotThrough whether any did since this event first met the outage
     * @param nearlyAllFail whether an outage is inferred from ordinary failures
     * @param jitter from 0 to 1
     */
    public record Situation(
            int attempt,
            Duration eventDownFor,
            Duration subscriptionDownFor,
            boolean othersGotThrough,
            boolean nearlyAllFail,
            double jitter) {}

    public Decision decide(AttemptOutcome outcome, Situation situation) {
        if (outcome.kind() == AttemptOutcome.Kind.PERMANENT) {
            return Decision.fail(outcome.error());
        }
        if (outcome.effectUnknown() && onUnknown == OnUnknown.FAIL) {
            return notSentAgain(outcome.error());
        }
        if (outcome.kind() == AttemptOutcome.Kind.SERVICE_DOWN) {
            return duringOutage(outcome, situation);
        }
        OutageMark mark = situation.nearlyAllFail() ? OutageMark.INFERRED : OutageMark.NONE;
        return spendAttempt(outcome, situation, mark, outcome.error());
    }

    /**
     * For an event whose last call was never heard of again. Null if the attempt that has taken over may go ahead.
     *
     * @param attempt the one that has taken over
     */
    public @Nullable Decision afterTakeover(int attempt, int unfinishedInARow, String error) {
        if (onUnknown == OnUnknown.FAIL) {
            return notSentAgain(error);
        }
        if (unfinishedInARow >= MAX_UNFINISHED) {
            return Decision.fail(error + " That has happened again and again, so the event may be the cause.");
        }
        if (onUnknown == OnUnknown.REPEAT) {
            return null;
        }
        // One attempt past the last is for asking. If that one died too, asking is what kills.
        return attempt - 2 > retry.attempts()
                ? Decision.fail(error)
                : new Decision(Action.RETRY, settlingTime, OutageMark.NONE, error);
    }

    /** For a call that its node's stop has interrupted, and whose request may be on its way for so much longer. */
    public Decision afterInterrupt(Duration timeLeft, String error) {
        return onUnknown == OnUnknown.FAIL
                ? notSentAgain(error)
                : new Decision(Action.RETRY, longer(settlingTime, timeLeft), OutageMark.NONE, error);
    }

    /** Past its attempts, an event whose effect may be there is only asked about. */
    public boolean maySend(int attempt, boolean effectUnknown) {
        return attempt <= retry.attempts() || !effectUnknown;
    }

    /** Whether a reported outage has lasted so long that events spend their attempts again. */
    public boolean isOutlastedBy(Duration outage) {
        return maxOutage != null && outage.compareTo(maxOutage) > 0;
    }

    /** Half as long again as an outage has lasted. */
    public Duration probePause(Duration downFor) {
        Duration pause = longer(downFor.dividedBy(2), OutageTracker.FIRST_PROBE_PAUSE);
        return pause.compareTo(longestProbePause) < 0 ? pause : longestProbePause;
    }

    public Duration backoff(int attempt, double jitter) {
        return Backoff.after(attempt, retry.firstDelay(), retry.maxDelay(), jitter);
    }

    private static Decision notSentAgain(String error) {
        return new Decision(Action.OUTCOME_UNKNOWN, null, OutageMark.NONE, ErrorText.cut(NOT_SENT_AGAIN + error));
    }

    private Decision duringOutage(AttemptOutcome outcome, Situation situation) {
        if (situation.othersGotThrough()) {
            return spendAttempt(outcome, situation, OutageMark.REPORTED_ANEW, outcome.error());
        }
        if (isOutlastedBy(longer(situation.eventDownFor(), situation.subscriptionDownFor()))) {
            String error = ErrorText.cut("The outage has lasted longer than maxOutage. " + outcome.error());
            return spendAttempt(outcome, situation, OutageMark.REPORTED, error);
        }
        Duration delay = atLeastAsAsked(probePause(situation.eventDownFor()), outcome);
        return new Decision(Action.WAIT_OUT_OUTAGE, delay, OutageMark.REPORTED, outcome.error());
    }

    private Decision spendAttempt(AttemptOutcome outcome, Situation situation, OutageMark mark, String error) {
        // The lookup may still find the effect of the last attempt.
        long allowed = retry.attempts() + (outcome.effectUnknown() && onUnknown == OnUnknown.ASK_FIRST ? 1L : 0L);
        if (situation.attempt() >= allowed) {
            return Decision.fail(error);
        }
        Duration backoff = outcome.kind() == AttemptOutcome.Kind.RETRY_AFTER
                ? Duration.ZERO
                : backoff(situation.attempt(), situation.jitter());
        return new Decision(Action.RETRY, atLeastAsAsked(backoff, outcome), mark, error);
    }

    private Duration atLeastAsAsked(Duration delay, AttemptOutcome outcome) {
        return longer(longer(delay, outcome.askedDelay()), outcome.effectUnknown() ? settlingTime : Duration.ZERO);
    }

    private static Duration longer(Duration one, Duration other) {
        return one.compareTo(other) > 0 ? one : other;
    }
}
