package dev.waybill.internal.deliver.policy;

import dev.waybill.internal.store.OutageMark;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What becomes of an event after a failed attempt.
 *
 * @param delay when it is due again, or null if it becomes FAILED
 * @param error the text to keep with it
 */
public record Decision(Action action, @Nullable Duration delay, OutageMark mark, String error) {

    public enum Action {
        RETRY,
        /** It is tried again, and this attempt does not count. */
        WAIT_OUT_OUTAGE,
        FAIL,
        /** It becomes FAILED because a repeat could do harm, and a person must check the other side. */
        OUTCOME_UNKNOWN
    }

    /** It leaves no mark, so that an operator's retry starts afresh. */
    public static Decision fail(String error) {
        return new Decision(Action.FAIL, null, OutageMark.NONE, error);
    }

    public boolean spendsAttempt() {
        return action != Action.WAIT_OUT_OUTAGE;
    }
}
