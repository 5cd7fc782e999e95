package dev.waybill.dashboard.internal.views;

import dev.waybill.Endpoint;
import dev.waybill.Event;
import dev.waybill.IncomingMessage;
import dev.waybill.Operations;
import dev.waybill.SetAside;
import dev.waybill.Status;
import dev.waybill.dashboard.internal.access.Visitor;
import dev.waybill.dashboard.internal.http.Params;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Formats;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a view or a change works with, and the things that they look up by name.
 *
 * @param tenant the one that the operations and readings are for, or empty for all
 * @param wider the same visit without its tenant, or null if it has none
 */
public record Visit(
        Operations operations,
        Readings readings,
        Params params,
        String tenant,
        @Nullable Visit wider) {
    /** Every parameter must have been read, those of the body too, since any of them may be the tenant. */
    public static Visit by(Visitor visitor, Operations operations, Readings readings, Params params) {
        String name = visitor.name();
        Visit all = new Visit(name == null ? operations : operations.as(name), readings, params, "", null);
        return params.text(Params.TENANT)
                .map(tenant -> new Visit(all.operations.forTenant(tenant), readings.of(tenant), params, tenant, all))
                .orElse(all);
    }

    /** Such as " for the tenant acme", or nothing. */
    public String forWhom() {
        return Formats.forTenant(tenant);
    }

    /** For what is kept for a database and not for a tenant. Only a tenant with a database of its own has an answer. */
    <T> T ofTheDatabase(Function<Operations, T> question) {
        try {
            return question.apply(operations);
        } catch (IllegalStateException sharesItsDatabase) {
            if (wider == null) {
                throw sharesItsDatabase;
            }
            return question.apply(wider.operations);
        }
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

    public Endpoint endpoint() {
        String id = params.required("id");
        return operations
                .endpoints()
                .find(id)
                .orElseThrow(() -> Refusal.missing(
                        "There is no such endpoint",
                        "No endpoint has the id " + id + forWhom() + ". It may have been removed."));
    }

    public Event<byte[]> event(long position) {
        return operations
                .event(position)
                .orElseThrow(() -> Refusal.missing(
                        "There is no such event",
                        "The log has nothing at position " + position + forWhom() + ". It may have been pruned."));
    }

    public IncomingMessage message(long id) {
        return operations.setAsideMessage(id).orElseThrow(() -> messageIsGone(id));
    }

    public SetAside setAside(long id) {
        return findSetAside(id).orElseThrow(() -> messageIsGone(id));
    }

    Optional<SetAside> findSetAside(long id) {
        return operations.setAside(id - 1, 1).stream()
                .filter(found -> found.id() == id)
                .findFirst();
    }

    /** A sentence for each of these subscriptions that would not deliver now. */
    public List<String> standstills(Collection<String> names) {
        readings.outdate();
        return readings.fresh().subscriptions().stream()
                .filter(each -> names.contains(each.name()) && (each.paused() || each.unattended()))
                .map(each -> each.name()
                        + (each.paused()
                                ? " is paused, so nothing runs until you resume it."
                                : " is served by no node, so nothing runs until one starts."))
                .toList();
    }

    private Refusal messageIsGone(long id) {
        return Refusal.missing(
                "There is no such message",
                "Message " + id + " is not set aside" + forWhom() + ". It may have been taken in or discarded.");
    }
}
