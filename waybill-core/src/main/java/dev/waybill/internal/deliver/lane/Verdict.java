package dev.waybill.internal.deliver.lane;

import dev.waybill.Retry;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.deliver.policy.AttemptLog;
import dev.waybill.internal.deliver.policy.OutageTracker;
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
 * @param number which attempt it was
 * @param began when, in {@link System#nanoTime}
 * @param counted the attempt as the database knows it, or null if it has not been counted yet
 */
record Verdict(Page.Entry entry, int number, long began, LaneStore.@Nullable Attempt counted, Kind kind, String error) {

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
        return new Verdict(entry, entry.attempts() + 1, System.nanoTime(), counted, Kind.EXCUSED, "");
    }

    /** The verdict that gives up on an event whose last attempt was counted and never heard of again. */
    static Verdict unfinished(Page.Entry entry, long token) {
        return new Verdict(
                entry,
                entry.attempts(),
                System.nanoTime(),
                new LaneStore.Attempt(entry.event().position(), token),
                Kind.PERMANENT,
                "Attempt " + entry.attempts() + " never finished: the process died or froze while it was being handled."
                        + " The event may be the cause, for example by exhausting memory.");
    }

    long position() {
        return entry.event().position();
    }

    Verdict as(Kind newKind, String newError) {
        return new Verdict(entry, number, began, counted, newKind, newError);
    }

    Verdict countedAs(LaneStore.Attempt attempt) {
        return new Verdict(entry, number, began, attempt, kind, error);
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
    void record(DeliveryContext context, Connection connection, Lane lane) throws SQLException {
        LaneStore store = context.store().lanes();
        LaneStore.Attempt attempt = requireCounted();
        if (kind == Kind.EXCUSED) {
            store.refundAttempt(connection, lane.ref, attempt);
            return;
        }
        Retry retry = lane.subscription.retry();
        boolean last = kind == Kind.PERMANENT || number >= retry.attempts();
        boolean outage = kind != Kind.PERMANENT && lane.outages.failed(failure(lane));
        boolean mark = outage && !last;
        if (mark != (entry.outage() != null)) {
            context.store().retries().mark(connection, lane.ref.subscription(), attempt, mark);
        }
        AttemptLog log =
                new AttemptLog(lane.subscription.name(), context.pipeline().observers());
        if (last) {
            store.endAttempt(connection, lane.ref, attempt, null, error);
            log.failed(entry.event().toString(), number, error);
            return;
        }
        Duration delay = Backoff.after(number, retry.firstDelay(), retry.maxDelay());
        store.endAttempt(connection, lane.ref, attempt, delay, error);
        log.retrying(entry.event().toString(), number, retry, delay, error, outage);
        if (mark) {
            lane.outages.marked();
        }
    }

    private OutageTracker.Failure failure(Lane lane) {
        Duration took = Duration.ofNanos(System.nanoTime() - began);
        return new OutageTracker.Failure(
                lane.ref.firstBucket(), position(), entry.event().key(), number, took, error);
    }
}
