package dev.waybill.internal.deliver.lane;

import dev.waybill.internal.deliver.policy.AttemptOutcome;
import dev.waybill.internal.store.LaneStore.Attempt;
import dev.waybill.internal.store.Page;
import dev.waybill.internal.store.StoredEvent;
import org.jspecify.annotations.Nullable;

/**
 * An attempt at one event, from its start until the database has its end.
 *
 * @param pending whether the entry was read from the pending table
 * @param number which attempt it is
 * @param began when, on the outage tracker's clock
 * @param counted the attempt as the database knows it, or null if it has not been counted yet
 * @param failure null as long as nothing is known against the event, in which case the attempt is given back
 */
record OpenAttempt(
        Page.Entry entry,
        boolean pending,
        int number,
        long began,
        @Nullable Attempt counted,
        @Nullable AttemptOutcome failure) {

    static OpenAttempt at(Batch alone, long now) {
        return new OpenAttempt(alone.first(), alone.pending(), alone.first().attempts() + 1, now, null, null);
    }

    /** The entry's last attempt, which was counted and never heard of again, as the reason to give up. */
    static OpenAttempt neverFinished(Page.Entry entry, long token, long now) {
        String error = "Attempt " + entry.attempts() + " never finished: the process died or froze while it was being"
                + " handled. The event may be the cause, for example by exhausting memory.";
        return new OpenAttempt(
                entry,
                true,
                entry.attempts(),
                now,
                new Attempt(entry.position(), token),
                AttemptOutcome.of(AttemptOutcome.Kind.PERMANENT, error));
    }

    OpenAttempt countedAs(Attempt attempt) {
        return new OpenAttempt(entry, pending, number, began, attempt, failure);
    }

    OpenAttempt failed(AttemptOutcome outcome) {
        return new OpenAttempt(entry, pending, number, began, counted, outcome);
    }

    /** Whether it is this entry's failure, still to be counted. After a failover a position may be another event's. */
    boolean isOwedBy(Page.Entry other) {
        StoredEvent event = entry.event();
        return failure != null
                && !other.tried()
                && event.id().equals(other.event().id())
                && event.source().equals(other.event().source());
    }
}
