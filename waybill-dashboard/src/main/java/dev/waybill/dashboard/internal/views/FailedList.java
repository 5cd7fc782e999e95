package dev.waybill.dashboard.internal.views;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.waybill.FailedEvent;
import dev.waybill.Failures;
import dev.waybill.Operations;
import dev.waybill.dashboard.internal.show.Payload;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One subscription's FAILED events, oldest first.
 *
 * @param count how many are selected, on all pages
 * @param firstPayload that of this page's first event
 */
public record FailedList(
        String subscription,
        long count,
        List<FailedEvent> events,
        long next,
        @JsonIgnore @Nullable Payload firstPayload) {
    public static FailedList read(Visit visit) {
        Operations operations = visit.operations();
        String subscription = visit.params().required("subscription");
        Failures selection = Selections.read(visit.params());
        Failures rest = visit.params().number("after").map(selection::after).orElse(selection);
        Paged<FailedEvent> page = Paged.read(
                visit,
                limit -> operations.failed(rest.limit(limit)),
                failed -> failed.event().position());
        Payload payload = page.items().stream()
                .findFirst()
                .flatMap(first -> operations.event(first.event().position()))
                .map(event -> Payload.of(event.payload()))
                .orElse(null);
        return new FailedList(subscription, operations.retry(selection.dryRun()), page.items(), page.next(), payload);
    }
}
