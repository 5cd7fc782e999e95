package dev.waybill.examples.invoicing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.PermanentFailure;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;

/** Calls the e-invoice portal. After any failure Waybill calls again, under the same key. */
final class PortalClient {

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final URI portal;

    PortalClient(URI portal) {
        this.portal = portal;
    }

    void file(InvoiceBooked invoice, String idempotencyKey) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(portal.resolve("/invoices/" + invoice.number()))
                .header("Idempotency-Key", idempotencyKey)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .timeout(Duration.ofSeconds(10))
                .POST(BodyPublishers.ofString(
                        "cents=" + invoice.cents() + "&taxId=" + URLEncoder.encode(invoice.taxId(), UTF_8)))
                .build();
        int status = http.send(request, BodyHandlers.discarding()).statusCode();
        if (status == 400) {
            throw new PermanentFailure("The portal will never take invoice " + invoice.number() + ".");
        }
        if (status / 100 != 2) {
            throw new IllegalStateException("The portal answered " + status + ".");
        }
    }
}
