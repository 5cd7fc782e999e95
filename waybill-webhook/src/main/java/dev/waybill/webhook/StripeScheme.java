package dev.waybill.webhook;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.waybill.IncomingMessage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Stripe signs a time and the body, in a header such as {@code t=1700000000,v1=HEX,v1=HEX}. */
record StripeScheme(HmacKeys keys) implements Scheme {

    private static final String HEADER = "Stripe-Signature";

    @Override
    public Scheme withSecret(String secret) {
        if (!requireNonNull(secret, "The webhook secret is null.").strip().startsWith("whsec_")) {
            throw new IllegalArgumentException(
                    "Give the signing secret of the Stripe endpoint, which begins with whsec_, and not an API key.");
        }
        return new StripeScheme(keys.with(secret));
    }

    @Override
    public Verdict verify(ReceivedHeaders headers, byte[] body, Window window) {
        String header = headers.joined(HEADER);
        List<String> times = elements(header, "t=");
        // Any other version is ignored, so that no weaker one can stand in.
        List<String> signatures = elements(header, "v1=");
        if (times.size() != 1 || !Window.isSeconds(times.get(0)) || signatures.isEmpty()) {
            return Verdict.refused(400, "It needs a " + HEADER + " with one time t and a signature v1.");
        }
        if (!keys.verify(times.get(0) + ".", body, signatures)) {
            return Verdict.mismatch(HEADER);
        }
        return window.excludes(times.get(0)) ? window.refusal("The time in " + HEADER) : Verdict.genuine(message(body));
    }

    private static List<String> elements(String header, String name) {
        return Stream.of(header.split("[, ]", -1))
                .filter(element -> element.startsWith(name))
                .map(element -> element.substring(name.length()))
                .distinct()
                .toList();
    }

    /** The type has a prefix because Stripe's own, such as invoice.paid, are those that an application has too. */
    private static IncomingMessage message(byte[] body) {
        JsonNode event = SignedBody.json(body);
        Map<String, String> attributes = new HashMap<>();
        if (event.path("id").isTextual() && event.path("type").isTextual()) {
            attributes.put("id", event.path("id").asText());
            attributes.put("type", "stripe." + event.path("type").asText());
        }
        if (event.hasNonNull("created")) {
            attributes.put("time", event.path("created").asText());
        }
        return IncomingMessage.of(attributes, Map.of(), "application/json", body);
    }
}
