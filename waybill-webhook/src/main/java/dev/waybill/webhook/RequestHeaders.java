package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.ExternalEvent;
import dev.waybill.internal.webhook.WebhookRules;
import dev.waybill.spi.CloudEvents;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The headers of one attempt. */
final class RequestHeaders {

    static final String ID = "webhook-id";
    static final String TIMESTAMP = "webhook-timestamp";
    static final String SIGNATURE = "webhook-signature";

    /** These speak for the sender or steer a proxy, which an event's data must not. */
    private static final Pattern NOT_FOR_EVENTS = Pattern.compile(
            "authorization|cookie|forwarded|via|proxy-.*|x-forwarded-.*|x-real-ip|x-(original|rewrite)-url"
                    + "|x-(http-)?method(-override)?",
            Pattern.CASE_INSENSITIVE);

    private final List<Secret> secrets;
    private final List<Secret> envelopeKeys;
    private final Map<String, String> configured;
    private final boolean includeBaggage;

    RequestHeaders(List<Secret> secrets, Map<String, String> configured, boolean includeBaggage) {
        this.secrets = List.copyOf(secrets);
        this.envelopeKeys = Envelope.keys(secrets);
        this.configured = Map.copyOf(configured);
        this.includeBaggage = includeBaggage;
    }

    /** The value of {@code Authorization} for a user and password that a colon joins. */
    static String basic(String credentials) {
        return "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    Map<String, String> of(ExternalEvent<byte[]> event, Instant now) {
        Map<String, String> ofEvent = new LinkedHashMap<>(CloudEvents.headers(event));
        if (!includeBaggage) {
            Baggage.removeFrom(ofEvent);
        }
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ofEvent.forEach((name, value) -> {
            // A server that maps names to variables reads an underscore as a dash.
            String read = name.replace('_', '-');
            if (!WebhookRules.isOwnHeader(read) && !NOT_FOR_EVENTS.matcher(read).matches()) {
                headers.putIfAbsent(name, Percent.ifNeeded(value));
            }
        });
        headers.put("User-Agent", "Waybill");
        headers.putAll(configured);
        CloudEvents.attributes(event).forEach((name, value) -> headers.put("ce-" + name, Percent.attribute(value)));
        headers.put("Content-Type", Percent.ifNeeded(event.contentType()));
        String key = Percent.attribute(WebhookId.of(event));
        headers.put("Idempotency-Key", key);

        // Dots separate the parts of what is signed.
        String id = key.replace(".", "%2E");
        String timestamp = Long.toString(now.getEpochSecond());
        String envelope = Envelope.of(event, ofEvent);
        headers.put(ID, id);
        headers.put(TIMESTAMP, timestamp);
        headers.put(SIGNATURE, Secret.sign(secrets, id + "." + timestamp, event.payload()));
        headers.put(Envelope.HEADER, envelope);
        headers.put(
                Envelope.SIGNATURE, Secret.sign(envelopeKeys, Envelope.head(id, timestamp, envelope), event.payload()));
        return headers;
    }
}
