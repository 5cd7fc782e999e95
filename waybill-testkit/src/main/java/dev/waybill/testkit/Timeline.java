package dev.waybill.testkit;

import static java.util.Comparator.naturalOrder;

import dev.waybill.Occurrence;
import dev.waybill.Waybill;
import dev.waybill.internal.testkit.ManualDelivery.Controls;
import dev.waybill.internal.testkit.ManualDelivery.FailedGroup;
import dev.waybill.internal.testkit.ManualDelivery.Recurring;
import dev.waybill.internal.testkit.ManualDelivery.Setback;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Delivering, and skipping time in steps from one thing that falls due to the next. */
final class Timeline {

    private static final int MAX_STEPS = 10_000;
    private static final Duration LONGEST_SKIP = Duration.ofDays(36_500);
    private static final String IF_MEANT = "If the test means this to happen, call allowFailures() before it delivers.";
    private static final String REPEATING = "This test delivers each event twice, so the repeat may be what failed. ";

    private final Controls controls;
    private final List<? extends Recurring> schedules;
    private final Map<String, Instant> lastOccurrences = new HashMap<>();

    /** When the test began, and all that it has skipped. */
    private Instant now = Instant.now();

    private boolean failuresAllowed;
    private String advice = IF_MEANT;

    Timeline(Controls controls, List<? extends Recurring> schedules) {
        this.schedules = schedules;
        this.controls = controls;
    }

    void allowFailures() {
        failuresAllowed = true;
    }

    void repeatDeliveries() {
        controls.repeatDeliveries();
        advice = REPEATING + IF_MEANT;
    }

    void deliver() {
        controls.deliver();
        check();
    }

    void skipAhead(Duration time) {
        if (time.isNegative() || time.compareTo(LONGEST_SKIP) > 0) {
            throw new IllegalArgumentException("Cannot skip ahead by " + time + ". Give from zero to 100 years.");
        }
        deliver();
        Duration left = time;
        int steps = 0;
        for (Duration next = nextStep(); next.compareTo(left) <= 0; next = nextStep()) {
            if (++steps > MAX_STEPS) {
                throw new IllegalStateException("Something fell due " + MAX_STEPS + " times in the first "
                        + Wording.time(time.minus(left)) + " of this skip. Skip less at once, or look for a retry or a"
                        + " scheduled event that never ends.");
            }
            skip(next);
            left = left.minus(next);
        }
        skip(left);
    }

    void skipToRetries() {
        deliver();
        List<Setback> setbacks = controls.setbacks();
        skip(retries(setbacks)
                .map(retry -> Objects.requireNonNull(retry.dueIn()))
                .max(naturalOrder())
                .orElseThrow(() -> new AssertionError("There is no retry to skip to. "
                        + (setbacks.isEmpty() ? "No delivery has failed." : Setbacks.describe(setbacks)))));
    }

    void skipToScheduled() {
        deliver();
        skipAhead(controls.nextScheduled()
                .orElseThrow(() -> new AssertionError("There is no scheduled event to skip to. One that was cancelled,"
                        + " or whose transaction has not committed, does not count.")));
    }

    Occurrence skipToOccurrence(String name, Waybill waybill) {
        Recurring schedule = schedules.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError("This node has no schedule named " + name + ". It has: "
                        + schedules.stream().map(Recurring::name).toList()));
        Instant last = lastOccurrences.get(name);
        // Another schedule's occurrence may have brought the test to the very time of this one's.
        Occurrence next = schedule.after(now.equals(last) ? now : now.minusNanos(1), last);
        skipAhead(Duration.between(now, next.time()));
        lastOccurrences.put(name, next.time());
        waybill.inTransaction(tx -> tx.publish(schedule.event(next)));
        deliver();
        return next;
    }

    private void skip(Duration time) {
        now = now.plus(time);
        controls.skip(time);
        check();
    }

    private void check() {
        if (!failuresAllowed) {
            // Taken first, or the group of a guilty event would fail a later delivery.
            List<FailedGroup> groups = controls.takeFailedGroups();
            Setbacks.assertNone(controls.setbacks(), advice);
            Setbacks.assertNoGroup(groups, advice);
        }
    }

    /** Longer than any skip if nothing waits. */
    private Duration nextStep() {
        return Stream.concat(
                        controls.nextScheduled().stream(),
                        retries(controls.setbacks()).map(Timeline::nextTry))
                .min(naturalOrder())
                .orElse(LONGEST_SKIP.plusDays(1));
    }

    /** A service that is down is probed every few seconds for ever. Here the pauses double, so that a week is quick. */
    private static Duration nextTry(Setback retry) {
        Duration dueIn = Objects.requireNonNull(retry.dueIn());
        return Optional.ofNullable(retry.outage())
                .filter(outage -> outage.compareTo(dueIn) > 0)
                .orElse(dueIn);
    }

    private static Stream<Setback> retries(List<Setback> setbacks) {
        return setbacks.stream().filter(setback -> setback.dueIn() != null && !setback.paused());
    }
}
