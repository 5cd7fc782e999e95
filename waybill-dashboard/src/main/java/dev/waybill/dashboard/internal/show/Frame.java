package dev.waybill.dashboard.internal.show;

import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.dashboard.internal.access.Visitor;
import dev.waybill.dashboard.internal.http.Assets;
import dev.waybill.dashboard.internal.http.Params;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What every page has around its content.
 *
 * @param root the way up to the dashboard's root, which is empty but for a mistaken address
 * @param visitor null for someone who was not let in
 * @param fields the hidden fields of every form that changes something
 * @param notice what the last change did, or empty
 * @param complaint why this page's form was refused, or empty
 */
public record Frame(
        String root,
        String title,
        String theme,
        @Nullable Visitor visitor,
        @Nullable Status status,
        Instant now,
        Params params,
        Map<String, String> fields,
        String notice,
        String complaint) {
    public boolean mayChange() {
        return visitor != null && !visitor.readOnly();
    }

    public String asset(String name) {
        return root + Assets.link(name);
    }

    public long failed() {
        return status == null
                ? 0
                : status.subscriptions().stream()
                        .mapToLong(Status.Subscription::failed)
                        .sum();
    }

    public long setAside() {
        return status == null
                ? 0
                : status.setAside().values().stream().mapToLong(Long::longValue).sum();
    }

    /** Why an event that is only queued does not move, as a sentence, or nothing. */
    public String hindrance(Trace.Fate fate) {
        if (status == null || fate.state() != Trace.State.QUEUED) {
            return "";
        }
        return status.subscriptions().stream()
                .filter(each -> each.name().equals(fate.subscription()))
                .map(each -> each.paused() ? "is paused." : Concern.trouble(each))
                .filter(trouble -> !trouble.isEmpty())
                .map(trouble -> fate.subscription() + " " + trouble)
                .findFirst()
                .orElse("");
    }

    /** For a {@code datetime-local} field. */
    public String timeField(String name) {
        return params.time(name)
                .map(time -> time.toString().replaceFirst("(\\.[0-9]+)?Z$", ""))
                .orElse("");
    }
}
