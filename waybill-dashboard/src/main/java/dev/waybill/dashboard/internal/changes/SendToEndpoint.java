package dev.waybill.dashboard.internal.changes;

import dev.waybill.Endpoint;
import dev.waybill.Endpoints;
import dev.waybill.dashboard.internal.http.Link;
import dev.waybill.dashboard.internal.http.Refusal;
import dev.waybill.dashboard.internal.show.Formats;
import dev.waybill.dashboard.internal.show.Links;
import dev.waybill.dashboard.internal.views.DeliveryDetail;
import dev.waybill.dashboard.internal.views.Visit;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** Sending an endpoint a test event, one delivery again, or what it has missed. */
public abstract class SendToEndpoint extends Change {

    public static final Change TEST = new SendToEndpoint() {
        @Override
        public Set<String> parameters() {
            return Set.of("id");
        }

        @Override
        public Preview preview(Visit visit) {
            return ask(visit, Link.to("test-endpoint"), "a test event", "No other endpoint gets it.");
        }

        @Override
        Done make(Visit visit) {
            String id = visit.endpoint().id();
            visit.operations().endpoints().sendTest(id);
            return new Done(1, "The test event is published.", Links.endpoint(id));
        }
    };

    public static final Change RESEND = new SendToEndpoint() {
        @Override
        public Set<String> parameters() {
            return Set.of("id", "delivery");
        }

        @Override
        public Preview preview(Visit visit) {
            long delivery = DeliveryDetail.read(visit).delivery().id();
            return ask(
                    visit,
                    Link.to("resend").with("delivery", delivery),
                    "delivery " + delivery + " again",
                    "It keeps its webhook-id, and may arrive after later events of its key.");
        }

        @Override
        Done make(Visit visit) {
            String id = visit.endpoint().id();
            long delivery = visit.params().requiredNumber("delivery");
            visit.operations().endpoints().resend(id, delivery);
            return new Done(1, "Delivery " + delivery + " is queued.", Links.endpoint(id));
        }
    };

    public static final Change RECOVER = new SendToEndpoint() {
        @Override
        public Set<String> parameters() {
            return Set.of("id", "since");
        }

        @Override
        public Preview preview(Visit visit) {
            return ask(
                    visit,
                    Link.to("recover").with("since", since(visit)),
                    "what is FAILED since " + Formats.time(since(visit)),
                    "The endpoint is enabled, if it was not. What it has accepted is not sent again.");
        }

        @Override
        Done make(Visit visit) {
            String id = visit.endpoint().id();
            Endpoints.Recovery recovery = visit.operations().endpoints().recover(id, since(visit));
            Instant pruned = recovery.prunedUntil();
            return new Done(
                    recovery.deliveries(),
                    "Queued " + Formats.count(recovery.deliveries(), "event") + "."
                            + (pruned == null ? "" : " Those up to " + Formats.time(pruned) + " have been pruned."),
                    Links.endpoint(id));
        }
    };

    private SendToEndpoint() {}

    private static Preview ask(Visit visit, Link target, String what, String consequence) {
        Endpoint endpoint = visit.endpoint();
        return new Preview(
                "Send " + endpoint.url() + " " + what + "?",
                1,
                List.of(consequence, "Your name goes on record."),
                new Preview.Form(
                        "Send", Preview.Asks.A_CLICK, target.with("id", endpoint.id()), Links.endpoint(endpoint.id())));
    }

    private static Instant since(Visit visit) {
        return visit.params().time("since").orElseThrow(() -> Refusal.bad("Give the time to recover from."));
    }
}
