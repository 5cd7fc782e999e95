package dev.waybill.dashboard.internal.views;

import dev.waybill.Event;
import dev.waybill.IncomingMessage;
import dev.waybill.Operations;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.access.Visitor;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;

/** What a view or a change works with, and the things that they look up by name. */
public record Visit(Operations operations, Readings readings, Params params) {
    public static Visit by(Visitor visitor, Operations operations, Readings readings, Params params) {
        String name = visitor.name();
        return new Visit(name == null ? operations : operations.as(name), readings, params);
    }

    public Status.Subscription subscription() {
        return subscription(params.required("name"));
    }

    public Status.Subscription subscription(String name) {
        return readings.fresh().subscriptions().stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElseThrow(() -> Refusal.missing(
                        "There is no such subscription",
                        "No subscription is named " + name + ". It may have been renamed or removed."));
    }

    public Event<byte[]> event(long position) {
        return operations
                .event(position)
                .orElseThrow(() -> Refusal.missing(
                        "There is no such event",
                        "The log has nothing at position " + position + ". It may have been pruned."));
    }

    public IncomingMessage message(long id) {
        return operations.setAsideMessage(id).orElseThrow(() -> messageIsGone(id));
    }

    static Refusal messageIsGone(long id) {
        return Refusal.missing(
                "There is no such message",
                "Message " + id + " is not set aside. It may have been taken in or discarded.");
    }
}
