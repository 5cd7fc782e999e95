package dev.waybill.dashboard.internal.show;

import dev.waybill.EventSummary;
import dev.waybill.Operations.FailureGroup;
import dev.waybill.dashboard.internal.http.Link;

/** The addresses of things. */
public final class Links {
    private Links() {}

    public static Link subscription(String name) {
        return Link.to("subscription").with("name", name);
    }

    /** By position where it has one, since ids may repeat. Only a set-aside message can lack an id. */
    public static Link event(EventSummary event) {
        if (event.id().isEmpty()) {
            return Link.to("set-aside").inTenant(event.tenant());
        }
        return event.position() == 0
                ? Link.to("event").with("id", event.id()).inTenant(event.tenant())
                : Link.to("event").with("position", event.position());
    }

    public static Link endpoint(String id) {
        return Link.to("endpoint").with("id", id);
    }

    public static Link key(String key) {
        return Link.to("key").with("key", key);
    }

    public static Link tenant(String name) {
        return Link.to("").inTenant(name);
    }

    public static Link message(long id) {
        return Link.to("message").with("id", id);
    }

    /** A page or a change, for one subscription. */
    public static Link about(String page, String subscription) {
        return Link.to(page).with("subscription", subscription);
    }

    public static Link narrowed(Link link, FailureGroup group) {
        return link.with("subscription", group.subscription()).with("group", group.error());
    }
}
