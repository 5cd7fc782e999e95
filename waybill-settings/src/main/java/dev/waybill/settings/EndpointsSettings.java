package dev.waybill.settings;

import dev.waybill.Relay;
import dev.waybill.webhook.CustomerWebhooks;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Customers' webhook endpoints, which are added at run time.
 *
 * @param allowPrivateAddresses Whether to also call loopback, private and other special addresses.
 * @param sealedFields What customers get of sensitive fields: leave-out or open. It is needed if any type has some.
 * @param giveUpAfter How long a delivery is retried, and an endpoint may fail before it is disabled. Default: 3d.
 * @param includeHeaders Names of the events' own headers to send. Default: none.
 */
public record EndpointsSettings(
        boolean allowPrivateAddresses,
        @Nullable String sealedFields,
        @Nullable Duration giveUpAfter,
        List<String> includeHeaders,
        @Nullable TlsSettings tls) {

    /** The timeout and the concurrency are the subscription's settings. */
    Outlet outlet(Relay relay, @Nullable Duration timeout, @Nullable Integer concurrency, Place subscription) {
        CustomerWebhooks webhooks = CustomerWebhooks.create();
        subscription.in("timeout").use(timeout, webhooks::timeout);
        subscription.in("concurrency").use(concurrency, webhooks::concurrency);
        Place place = subscription.in("endpoints");
        place.in("give-up-after").use(giveUpAfter, webhooks::giveUpAfter);
        place.in("include-headers").useEach(includeHeaders, webhooks::includeHeader);
        place.in("sealed-fields").use(sealedFields, choice -> {
            switch (choice.strip().toLowerCase(Locale.ROOT)) {
                case "leave-out" -> webhooks.leaveOutSealedFields();
                case "open" -> webhooks.openSealedFields();
                default -> throw new IllegalArgumentException("Give leave-out or open.");
            }
        });
        if (allowPrivateAddresses) {
            webhooks.allowPrivateAddresses();
        }
        if (tls != null) {
            tls.applyTo(
                    webhooks,
                    place.in("tls"),
                    CustomerWebhooks::caCertificate,
                    CustomerWebhooks::trustStore,
                    CustomerWebhooks::clientCertificate,
                    CustomerWebhooks::keyStore);
        }
        return new Outlet(relay.to(webhooks), webhooks.toString(), () -> {});
    }
}
