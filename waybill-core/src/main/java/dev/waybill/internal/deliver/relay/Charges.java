package dev.waybill.internal.deliver.relay;

import dev.waybill.Retry;
import dev.waybill.internal.background.Backoff;
import dev.waybill.internal.background.ErrorText;
import dev.waybill.internal.deliver.policy.AttemptLog;
import dev.waybill.internal.deliver.policy.OutageTracker;
import dev.waybill.internal.store.LaneStore.Setback;
import dev.waybill.internal.store.Page;
import dev.waybill.spi.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Decides who pays for the events of one page that were not confirmed. */
final class Charges {

    private static final long FIRST_PAUSE_MILLIS = 100;
    /** It bounds how long sending takes to resume. */
    private static final long LONGEST_PAUSE_MILLIS = 5000;

    private final Link link;
    private final OutageTracker outages;
    private final int lane;
    private final Retry retry;
    /** Taken before anything is sent: only a broker that worked between an event's two tries speaks against it. */
    private final @Nullable Duration sinceConfirmed;

    private final List<Setback> setbacks = new ArrayList<>();
    private final List<Runnable> onceCommitted = new ArrayList<>();

    Charges(Link link, OutageTracker outages, int lane) {
        this.link = link;
        this.outages = outages;
        this.lane = lane;
        this.retry = link.relay.retry();
        long confirmed = outages.lastSuccessBegan();
        this.sinceConfirmed = confirmed == Long.MIN_VALUE || outages.isReportedDown()
                ? null
                : Duration.ofNanos(outages.now() - confirmed);
    }

    /** About as long again as a broker has been down, with jitter. */
    static Duration pauseAfter(Duration lasted) {
        long full = Math.max(FIRST_PAUSE_MILLIS, Math.min(lasted.toMillis(), LONGEST_PAUSE_MILLIS));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(full / 2, full));
    }

    void refused(Page.Entry entry, Receipt.Refused receipt, Duration took) {
        String error = ErrorText.of(receipt.cause());
        boolean outage = !receipt.permanent()
                && outages.failed(new OutageTracker.Failure(
                        lane, entry.event().position(), entry.event().key(), entry.attempts() + 1, took, error));
        if (outage) {
            onceCommitted.add(outages::marked);
        }
        charge(entry, receipt.permanent(), outage, error);
    }

    void invalid(Page.Entry entry, String problem) {
        charge(entry, true, false, problem + " Mend the schema and retry, or skip it.");
    }

    /** Returns whether it looks like an outage, and not like the event's own doing. */
    boolean unconfirmed(Page.Entry entry, Throwable cause) {
        Duration own = entry.outage();
        if (own != null && sinceConfirmed != null && sinceConfirmed.compareTo(own) < 0) {
            charge(entry, false, false, "Not confirmed, while other events were. " + ErrorText.of(cause));
            return false;
        }
        Duration lasted = own == null ? Duration.ZERO : own;
        if (isTooLong(lasted) || isTooLong(outages.reportedFor())) {
            charge(entry, false, true, "The outage has lasted longer than maxOutage. " + ErrorText.of(cause));
        } else {
            setbacks.add(new Setback(
                    entry.event().position(), entry.attempts(), pauseAfter(lasted), true, ErrorText.brief(cause)));
        }
        return true;
    }

    List<Setback> setbacks() {
        return setbacks;
    }

    /** Call it once the setbacks are committed. */
    void committed() {
        onceCommitted.forEach(Runnable::run);
    }

    private boolean isTooLong(Duration outage) {
        Duration most = link.relay.maxOutage();
        return most != null && outage.compareTo(most) > 0;
    }

    private void charge(Page.Entry entry, boolean permanent, boolean outage, String text) {
        AttemptLog log = new AttemptLog(link.relay.name(), link.pipeline.observers());
        String event = entry.event().toString();
        String error = ErrorText.cut(text);
        int number = entry.attempts() + 1;
        if (permanent || number >= retry.attempts()) {
            // Without the mark, an operator's retry starts afresh.
            setbacks.add(new Setback(entry.event().position(), number, null, false, error));
            onceCommitted.add(() -> log.failed(event, number, error));
        } else {
            Duration delay = Backoff.after(number, retry.firstDelay(), retry.maxDelay());
            setbacks.add(new Setback(entry.event().position(), number, delay, outage, error));
            onceCommitted.add(() -> log.retrying(event, number, retry, delay, error, outage));
        }
    }
}
