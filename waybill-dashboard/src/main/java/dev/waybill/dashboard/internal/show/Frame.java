package dev.waybill.dashboard.internal.show;

import dev.waybill.EventSummary;
import dev.waybill.Status;
import dev.waybill.Trace;
import dev.waybill.dashboard.internal.access.Visitor;
import dev.waybill.dashboard.internal.http.Assets;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What every page has around its content.
 *
 * @param root the way up to the dashboard's root, which is empty but for a mistaken address
 * @param visitor null for someone who was not let in
 * @param tenant the one that the page is for, or empty for all
 * @param doubtOfTenant why its name may be mistyped, or empty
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
        String tenant,
        String doubtOfTenant,
        Params params,
        Map<String, String> fields,
        String notice,
        String complaint) {
    public static final String IN_OUTBOX =
            "Some events are still in the outbox. If they stay there, no node is running that moves them to the log.";

    public boolean mayChange() {
        return visitor != null && !visitor.readOnly();
    }

    /** Every link and form that stays in the dashboard goes through this, or a click would widen to all tenants. */
    public String href(Link link) {
        return link.inTenant(tenant).href();
    }

    /** For a page that is linked from every other, also from one at a mistaken address. */
    public Link page(String name) {
        return new Link("./" + root + name);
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
    public String hindrance(EventSummary event, Trace.Fate fate) {
        if (status == null || fate.state() != Trace.State.QUEUED) {
            return "";
        }
        return status.subscriptions().stream()
                .filter(each -> each.name().equals(fate.subscription()))
                .map(each -> hindrance(each, event.tenant()))
                .filter(trouble -> !trouble.isEmpty())
                .map(trouble -> fate.subscription() + " " + trouble)
                .findFirst()
                .orElse(event.position() == 0 ? IN_OUTBOX : "");
    }

    /** For a {@code datetime-local} field, or null if what was given is no time. */
    public @Nullable String timeField(String name) {
        try {
            return params.time(name)
                    .map(time -> time.toString().replaceFirst("(\\.[0-9]+)?Z$", ""))
                    .orElse("");
        } catch (Refusal noTime) {
            return null;
        }
    }

    private static String hindrance(Status.Subscription each, @Nullable String owner) {
        if (owner != null && each.pausedTenants().contains(owner)) {
            return "is paused" + Formats.forTenant(owner) + ".";
        }
        return each.paused() ? "is paused." : Concern.trouble(each);
    }
}
