package dev.waybill.cli.relay;

import dev.waybill.ExternalListener;
import dev.waybill.cli.config.Section;
import dev.waybill.cli.config.Value;
import dev.waybill.webhook.Webhook;
import java.time.Duration;
import java.util.Optional;

/** A subscription that goes to a webhook. */
final class WebhookSettings {

    /** In place of a wrong URL, so that the other settings are still checked. Nothing connects to it. */
    private static final String STAND_IN = "https://localhost";

    private WebhookSettings() {}

    static Outlet read(String name, String[] types, Section subscription) {
        Value value = subscription.get("webhook");
        Section settings = value.section("url", "secret", "headers", "include-baggage", "tls");
        Webhook webhook = settings.required("url").text().map(Webhook::to).orElse(Webhook.to(STAND_IN));
        boolean signed = false;
        for (Value secret : settings.required("secret").list()) {
            signed |= secret.text().use(webhook::secret);
        }
        settings.get("headers").entries().forEach((header, text) -> text.text().use(it -> webhook.header(header, it)));
        if (settings.get("include-baggage").isOn()) {
            webhook.includeBaggage();
        }
        new TlsSettings(webhook::caCertificate, webhook::trustStore, webhook::clientCertificate, webhook::keyStore)
                .read(settings.get("tls"));
        subscription.get("timeout").duration().use(webhook::timeout);
        if (subscription.get("include-incoming").isOn()) {
            webhook.includeIncoming();
        }

        ExternalListener listener = ExternalListener.named(name);
        if (signed && types.length > 0) {
            listener =
                    value.carrying(webhook).map(it -> it.listener(name, types)).orElse(listener);
        }
        tune(listener, subscription);
        return new Outlet(listener, webhook.toString(), webhook::check);
    }

    private static void tune(ExternalListener listener, Section subscription) {
        subscription.get("max-outage").duration().use(listener::maxOutage);
        subscription.get("concurrency").number().use(listener::concurrency);
        subscription.get("expire-after").duration().use(listener::expireAfter);
        subscription.get("lease").duration().use(listener::lease);
        if (subscription.get("park-when-unsure").isOn()) {
            listener.parkWhenUnsure();
        }
        Section rate = subscription.get("rate-limit").section("calls", "per");
        Optional<Duration> per = rate.required("per").duration().optional();
        rate.required("calls").number().use(calls -> per.ifPresent(period -> listener.rateLimit(calls, period)));
    }
}
