package dev.waybill.settings;

import dev.waybill.ExternalListener;
import dev.waybill.webhook.Webhook;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP endpoint that gets signed events.
 *
 * @param url A template, such as https://partner.example/hooks/{type}.
 * @param secret The signing secret, which begins with whsec_. To rotate, list the old and the new.
 * @param headers Headers for every request.
 * @param includeBaggage Whether to also send an event's trace baggage.
 */
public record WebhookSettings(
        @Nullable String url,
        List<String> secret,
        Map<String, String> headers,
        boolean includeBaggage,
        @Nullable TlsSettings tls) {

    /** In place of a wrong URL, so that the other settings are still checked. Nothing connects to it. */
    private static final String STAND_IN = "https://localhost";

    Webhook endpoint(Place place) {
        place.require("url", "secret");
        Webhook webhook = place.in("url").make(url, Webhook::to).orElseGet(() -> Webhook.to(STAND_IN));
        headers.forEach((name, text) -> place.in("headers").entry(name).use(text, it -> webhook.header(name, it)));
        if (includeBaggage) {
            webhook.includeBaggage();
        }
        return tls == null
                ? webhook
                : tls.applyTo(
                        webhook,
                        place.in("tls"),
                        Webhook::caCertificate,
                        Webhook::trustStore,
                        Webhook::clientCertificate,
                        Webhook::keyStore);
    }

    /** After a mistake it is a listener without a webhook, on which the subscription's settings are still checked. */
    ExternalListener listener(Webhook endpoint, String name, List<String> types, Place place) {
        if (place.in("secret").useEach(secret, endpoint::secret).isEmpty() || types.isEmpty()) {
            return ExternalListener.named(name);
        }
        return place.make(endpoint, it -> it.listener(name, types.toArray(String[]::new)))
                .orElseGet(() -> ExternalListener.named(name));
    }
}
