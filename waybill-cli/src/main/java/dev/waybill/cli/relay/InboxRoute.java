package dev.waybill.cli.relay;

import dev.waybill.Inbox;
import dev.waybill.WaybillBuilder;
import dev.waybill.settings.InboxSettings;
import dev.waybill.settings.Place;
import dev.waybill.settings.ReceiverSettings;
import dev.waybill.webhook.WebhookVerifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An inbox's path on the process's port. */
record InboxRoute(String inbox, String path, WebhookVerifier verifier) {

    /** Gives the builder the file's inboxes. */
    static List<InboxRoute> of(
            Map<String, InboxSettings> inboxes,
            Place place,
            WaybillBuilder builder,
            @Nullable Integer maxPayloadBytes) {
        List<InboxRoute> routes = new ArrayList<>();
        Set<String> paths = new HashSet<>();
        inboxes.forEach((name, settings) -> {
            Place entry = place.entry(name);
            ReceiverSettings receiver = settings.webhook();
            if (!entry.has("webhook")) {
                entry.wrong("Give it a webhook section. The relay process reads from no broker.");
            }
            if (receiver == null) {
                return;
            }
            entry.make(name, Inbox::named).ifPresent(inbox -> {
                settings.applyTo(inbox, entry);
                builder.inbox(inbox);
            });
            String path = receiver.path();
            if (path == null) {
                return;
            }
            if (!paths.add(path)) {
                entry.in("webhook").in("path").wrong("Another inbox has this path.");
            } else if (path.matches("/(metrics|health)(/.*)?")) {
                entry.in("webhook").in("path").wrong("The probes and the metrics are there. Use /hooks/NAME, say.");
            }
            receiver.verifier(entry.in("webhook"), maxPayloadBytes)
                    .ifPresent(verifier -> routes.add(new InboxRoute(name, path, verifier)));
        });
        return routes;
    }
}
