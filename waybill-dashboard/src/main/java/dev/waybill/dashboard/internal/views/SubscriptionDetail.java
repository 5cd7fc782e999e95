package dev.waybill.dashboard.internal.views;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.waybill.EventSummary;
import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.show.Sample;
import java.util.List;

/**
 * One subscription, with its largest groups of FAILED events and what it has still to do.
 *
 * @param inOutbox on the last page, the oldest of its events that are not in the log yet
 * @param next what to give as {@code after} for the next page, here and in every list, or 0 at the end
 */
public record SubscriptionDetail(
        Status.Subscription subscription,
        List<FailureGroup> groups,
        List<EventSummary> queued,
        List<EventSummary> inOutbox,
        long next,
        @JsonIgnore List<Sample> history) {
    public static SubscriptionDetail read(Visit visit) {
        Status.Subscription subscription = visit.subscription();
        Operations.Queued queued = visit.operations()
                .queued(
                        subscription.name(),
                        visit.params().number("after").orElse(0L),
                        visit.params().limit());
        return new SubscriptionDetail(
                subscription,
                subscription.failed() == 0
                        ? List.of()
                        : visit.operations()
                                .failureGroups(Failures.of(subscription.name()).limit(5)),
                queued.events(),
                queued.inOutbox(),
                queued.next(),
                visit.readings().history().samples());
    }
}
