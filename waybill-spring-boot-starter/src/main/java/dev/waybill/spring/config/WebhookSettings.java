package dev.waybill.spring.config;

import dev.waybill.ExternalListener;
import dev.waybill.webhook.Webhook;
import org.springframework.core.io.ResourceLoader;

/** Makes the listener of a subscription that goes to a webhook. */
final class WebhookSettings {

    private WebhookSettings() {}

    /** After a mistake it is a listener without a webhook, on which the other properties are still checked. */
    static ExternalListener listener(
            Place subscription,
            String name,
            SubscriptionProperties properties,
            WebhookProperties endpoint,
            ResourceLoader application) {
        Place place = subscription.in("webhook");
        place.require("url", "secret");
        ExternalListener listener = place.in("url")
                .make(endpoint.url(), Webhook::to)
                .filter(webhook -> describe(place, webhook, endpoint, application))
                .flatMap(webhook -> {
                    subscription.in("timeout").use(properties.timeout(), webhook::timeout);
                    if (properties.includeIncoming()) {
                        webhook.includeIncoming();
                    }
                    String[] types = properties.types().toArray(String[]::new);
                    return subscription.in("types").make(types, it -> webhook.listener(name, it));
                })
                .orElse(ExternalListener.named(name));
        policies(subscription, properties, listener);
        return listener;
    }

    /** Returns whether it has a secret to sign with. */
    private static boolean describe(
            Place place, Webhook webhook, WebhookProperties endpoint, ResourceLoader application) {
        endpoint.headers()
                .forEach((header, text) ->
                        place.in("headers").entry(header).use(text, it -> webhook.header(header, it)));
        if (endpoint.includeBaggage()) {
            webhook.includeBaggage();
        }
        TlsProperties tls = endpoint.tls();
        if (tls != null) {
            TlsSettings files = new TlsSettings(place.in("tls"), tls, application);
            files.trust(webhook::caCertificate, webhook::trustStore);
            files.identity(webhook::clientCertificate, webhook::keyStore);
        }
        return !endpoint.secret().isEmpty()
                && place.in("secret").use(endpoint.secret(), secrets -> secrets.forEach(webhook::secret));
    }

    private static void policies(Place place, SubscriptionProperties properties, ExternalListener listener) {
        place.in("concurrency").use(properties.concurrency(), listener::concurrency);
        place.in("max-outage").use(properties.maxOutage(), listener::maxOutage);
        place.in("expire-after").use(properties.expireAfter(), listener::expireAfter);
        place.in("lease").use(properties.lease(), listener::lease);
        if (properties.parkWhenUnsure()) {
            listener.parkWhenUnsure();
        }
        place.in("rate-limit").use(properties.rateLimit(), limit -> {
            place.in("rate-limit").require("calls", "per");
            if (limit.calls() != null && limit.per() != null) {
                listener.rateLimit(limit.calls(), limit.per());
            }
        });
    }
}
