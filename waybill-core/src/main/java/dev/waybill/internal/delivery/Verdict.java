package dev.waybill.internal.delivery;

import dev.waybill.Retry;
import dev.waybill.internal.background.AttemptLog;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.store.LaneRef;
import dev.waybill.internal.store.LaneStore;
import dev.waybill.internal.store.Page;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How a run of one event went wrong, until the database has it.
 *
 * @param event what to call the event in the log
 * @param number which attempt it was
 * @param counted the attempt as the database knows it, or null if it has not been counted yet
 */
record Verdict(long position, String event, int number, LaneStore.@Nullable Attempt counted, Kind kind, String error) {

    /** Covers the gap between counting an attempt and locking the lane for it. */
    private static final Duration MIN_LEASE = Duration.ofSeconds(1);

    enum Kind {
        /** It was not the event's fault, and spends no attempt. */
        EXCUSED,
        /** The listener took too long. Whether that was its fault depends on whether the database answers. */
        TIMED_OUT,
        FAILED,
        PERMANENT
    }

    /** The verdict on a run that is about to begin: unless more is learnt, it did not count. */
    static Verdict opening(Page.Entry entry, LaneStore.@Nullable Attempt counted) {
        return new Verdict(
                entry.event().position(), entry.event().toString(), entry.attempts() + 1, counted, Kind.EXCUSED, "");
    }

    /** The verdict on a last attempt that was counted and never heard of again. */
    static Verdict unfinished(Page.Entry entry, long token) {
        long position = entry.event().position();
        return new Verdict(
                position,
                entry.event().toString(),
                entry.attempts(),
                new LaneStore.Attempt(position, token),
                Kind.FAILED,
                "Attempt " + entry.attempts() + " never finished: the process died or froze while it was being handled."
                        + " The event may be the cause, for example by exhausting memory.");
    }

    Verdict as(Kind newKind, String newError) {
        return new Verdict(position, event, number, counted, newKind, newError);
    }

    Verdict countedAs(LaneStore.Attempt attempt) {
        return new Verdict(position, event, number, attempt, kind, error);
    }

    /** How long other nodes leave the event alone once this attempt is counted: the wait that its failure would bring. */
    Duration lease(Retry retry) {
        Duration delay = Backoff.after(number, retry.firstDelay(), retry.maxDelay());
        return delay.compareTo(MIN_LEASE) < 0 || number >= retry.attempts() ? MIN_LEASE : delay;
    }

    LaneStore.Attempt requireCounted() {
        return Objects.requireNonNull(counted);
    }

    /** Ends or takes back the counted attempt. */
    void record(DeliveryContext context, Connection connection, LaneRef lane, String listener, Retry retry)
            throws SQLException {
        LaneStore store = context.store().lanes();
        AttemptLog log = new AttemptLog(listener, context.reception().observers());
        LaneStore.Attempt attempt = requireCounted();
        if (kind == Kind.EXCUSED) {
            store.refundAttempt(connection, lane, attempt);
        } else if (kind == Kind.PERMANENT || number >= retry.attempts()) {
            store.endAttempt(connection, lane, attempt, null, error);
            log.failed(event, number, error);
        } else {
            Duration delay = Backoff.after(number, retry.firstDelay(), retry.maxDelay());
            store.endAttempt(connection, lane, attempt, delay, error);
            log.retrying(event, number, retry, delay, error);
        }
    }
}
