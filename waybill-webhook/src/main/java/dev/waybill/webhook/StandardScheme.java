package dev.waybill.webhook;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.IncomingMessage;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Standard Webhooks, which signs an id, a time and the body.
 *
 * @param prefix what the three headers' names begin with
 * @param enveloped whether the sender is Waybill, which also signs an {@link Envelope}
 */
record StandardScheme(String prefix, boolean enveloped, List<Secret> secrets) implements Scheme {

    /** Signed text is joined by dots, so such an id could have taken in the timestamp of a genuine request. */
    private static final Pattern AMBIGUOUS_ID = Pattern.compile("\\.[0-9]{9,}(\\.|$)");

    private static final Pattern STRUCTURED =
            Pattern.compile("(application/cloudevents(?:-batch)?\\+json)\\s*(?:;.*)?", Pattern.CASE_INSENSITIVE);

    @Override
    public Scheme withSecret(String secret) {
        return new StandardScheme(
                prefix,
                enveloped,
                Stream.concat(secrets.stream(), Stream.of(Secret.parse(secret))).toList());
    }

    @Override
    public Verdict verify(ReceivedHeaders headers, byte[] body, Window window) {
        String id = headers.only(prefix + "id");
        String timestamp = headers.only(prefix + "timestamp");
        String signatures = headers.joined(prefix + "signature");
        if (id == null || timestamp == null || signatures.isEmpty()) {
            return Verdict.refused(
                    400, "It needs one %1$sid, one %1$stimestamp and a %1$ssignature.".formatted(prefix));
        }
        if (!Window.isSeconds(timestamp)) {
            return Verdict.refused(400, prefix + "timestamp is not a number of seconds.");
        }
        if (AMBIGUOUS_ID.matcher(id).find()) {
            return Verdict.refused(
                    400, prefix + "id has a dot and a timestamp in it, which makes its signature ambiguous.");
        }
        if (!Secret.verify(secrets, id + "." + timestamp, body, signatures)) {
            return Verdict.mismatch(prefix + "signature");
        }
        if (window.excludes(timestamp)) {
            return window.refusal(prefix + "timestamp");
        }
        return enveloped
                ? open(headers, id, timestamp, body)
                : Verdict.genuine(message(id, headers.only("content-type"), body));
    }

    /**
     * The content type is not signed. As a header it counts only where the inbox's fields cannot read the message, so
     * changing it makes no second event.
     */
    private static IncomingMessage message(String id, @Nullable String contentType, byte[] body) {
        Matcher structured = STRUCTURED.matcher(requireNonNullElse(contentType, ""));
        return structured.matches()
                ? IncomingMessage.of(Map.of("id", id), Map.of("content-type", structured.group(1)), null, body)
                : IncomingMessage.of(Map.of("id", id), Map.of(), "application/json", body);
    }

    private Verdict open(ReceivedHeaders headers, String id, String timestamp, byte[] body) {
        String envelope = headers.only(Envelope.HEADER);
        if (envelope == null) {
            return Verdict.refused(400, "It needs one " + Envelope.HEADER + ", which only a Waybill sender adds.");
        }
        String signatures = headers.joined(Envelope.SIGNATURE);
        if (!Secret.verify(Envelope.keys(secrets), Envelope.head(id, timestamp, envelope), body, signatures)) {
            return Verdict.mismatch(Envelope.SIGNATURE);
        }
        try {
            return Verdict.genuine(Envelope.open(envelope, body));
        } catch (IllegalArgumentException e) {
            return Verdict.refused(400, Envelope.HEADER + " is malformed.");
        }
    }
}
