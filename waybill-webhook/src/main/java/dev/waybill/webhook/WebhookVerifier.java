package dev.waybill.webhook;

import static dev.waybill.webhook.RequestHeaders.ID;
import static dev.waybill.webhook.RequestHeaders.SIGNATURE;
import static dev.waybill.webhook.RequestHeaders.TIMESTAMP;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.WaybillException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks a request's Standard Webhooks signature, in any HTTP server. Only what is signed reaches the inbox, so a
 * captured request that is sent again with other headers is still the same event.
 *
 * <p>It is immutable and safe to share: each setting returns a new verifier.
 */
public final class WebhookVerifier {

    private static final Logger LOG = LoggerFactory.getLogger(WebhookVerifier.class);

    /** Signed text is joined by dots, so such an id could have taken in the timestamp of a genuine request. */
    private static final Pattern AMBIGUOUS_ID = Pattern.compile("\\.[0-9]{9,}(\\.|$)");

    private static final Pattern STRUCTURED =
            Pattern.compile("(application/cloudevents(?:-batch)?\\+json)\\s*(?:;.*)?", Pattern.CASE_INSENSITIVE);

    private final boolean enveloped;
    private final List<Secret> secrets;
    private final List<Secret> envelopeKeys;
    private final Duration tolerance;
    private final Clock clock;

    private WebhookVerifier(boolean enveloped, List<Secret> secrets, Duration tolerance, Clock clock) {
        this.enveloped = enveloped;
        this.secrets = secrets;
        this.envelopeKeys = Envelope.keys(secrets);
        this.tolerance = tolerance;
        this.clock = clock;
    }

    /**
     * For a sender that is a Waybill {@link Webhook}, which also signs the event's attributes and headers. The event
     * arrives whole, and a request without that second signature is refused.
     */
    public static WebhookVerifier waybill(String secret) {
        return create(true, secret);
    }

    /**
     * For any other sender. The message has {@code webhook-id} as its id, a JSON body, and no other attribute or header.
     * Tell the inbox where the type is, usually {@code type(Field.json("/type"))}. Give each sender an inbox of its own,
     * since that is what keeps their ids apart. For a sender of structured CloudEvents or batches, map no type: each
     * event then has the id, the source and the type that its body gives.
     */
    public static WebhookVerifier standard(String secret) {
        return create(false, secret);
    }

    /** Accepts a further secret, for rotation. */
    public WebhookVerifier withSecret(String secret) {
        List<Secret> more =
                Stream.concat(secrets.stream(), Stream.of(Secret.parse(secret))).toList();
        return new WebhookVerifier(enveloped, more, tolerance, clock);
    }

    /**
     * How far a request's timestamp may be from this machine's clock. The default is 5 minutes. Keep it far below the
     * claim retention, which is what stops a replay within it.
     */
    public WebhookVerifier withTolerance(Duration tolerance) {
        if (tolerance.compareTo(Duration.ofSeconds(1)) < 0 || tolerance.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("The tolerance must be from 1 s to 1 day, and is " + tolerance + ".");
        }
        return new WebhookVerifier(enveloped, secrets, tolerance, clock);
    }

    /** For tests with recorded requests. */
    public WebhookVerifier withClock(Clock clock) {
        return new WebhookVerifier(enveloped, secrets, tolerance, requireNonNull(clock, "The clock is null."));
    }

    /**
     * Verifies a request and hands it to an inbox. The status is 200 once that has committed, also for a repeat and for
     * a message that was set aside, and 503 if the database fails.
     */
    public Verdict receive(Map<String, ?> headers, byte[] body, Intake intake) {
        Verdict verdict = verify(headers, body);
        IncomingMessage message = verdict.message();
        if (message == null) {
            return verdict;
        }
        try {
            String reason = switch (intake.accept(message)) {
                case STORED -> "Stored.";
                case DUPLICATE -> "It came before.";
                case STALE -> "A later version came before.";
                case SET_ASIDE -> "It could not be read, and is kept for a person.";
            };
            return new Verdict(200, reason, message);
        } catch (WaybillException e) {
            LOG.warn("A webhook could not be stored, and is answered with 503. {}", e.getMessage());
            return new Verdict(503, "It could not be stored. Send it again.", message);
        }
    }

    /**
     * Only verifies. The status is 400 for a malformed request and 401 for a forged or an old one. Otherwise it is 200,
     * to be answered after an {@link Intake} has accepted the message.
     *
     * @param headers names in any case, each with a string or a list of strings
     * @param body the bytes as they came, not parsed and written again
     */
    public Verdict verify(Map<String, ?> headers, byte[] body) {
        ReceivedHeaders received = new ReceivedHeaders(headers);
        requireNonNull(body, "The body is null.");
        String id = received.only(ID);
        String timestamp = received.only(TIMESTAMP);
        String signatures = received.joined(SIGNATURE);
        if (id == null || timestamp == null || signatures.isEmpty()) {
            return Verdict.refused(400, "It needs one " + ID + ", one " + TIMESTAMP + " and a " + SIGNATURE + ".");
        }
        if (!timestamp.matches("[0-9]{1,18}")) {
            return Verdict.refused(400, TIMESTAMP + " is not a number of seconds.");
        }
        if (AMBIGUOUS_ID.matcher(id).find()) {
            return Verdict.refused(400, ID + " has a dot and a timestamp in it, which makes its signature ambiguous.");
        }
        if (!Secret.verify(secrets, id + "." + timestamp, body, signatures)) {
            return Verdict.refused(401, SIGNATURE + " does not match.");
        }
        if (Math.abs(clock.instant().getEpochSecond() - Long.parseLong(timestamp)) > tolerance.toSeconds()) {
            return Verdict.refused(401, TIMESTAMP + " is more than " + tolerance.toSeconds() + " s from now.");
        }
        return enveloped
                ? open(received, id, timestamp, body)
                : genuine(standardMessage(id, received.only("content-type"), body));
    }

    /**
     * The content type is not signed. As a header it counts only where the inbox's fields cannot read the message, so
     * changing it makes no second event.
     */
    private static IncomingMessage standardMessage(String id, @Nullable String contentType, byte[] body) {
        Matcher structured = STRUCTURED.matcher(requireNonNullElse(contentType, ""));
        return structured.matches()
                ? IncomingMessage.of(Map.of("id", id), Map.of("content-type", structured.group(1)), null, body)
                : IncomingMessage.of(Map.of("id", id), Map.of(), "application/json", body);
    }

    private Verdict open(ReceivedHeaders received, String id, String timestamp, byte[] body) {
        String envelope = received.only(Envelope.HEADER);
        if (envelope == null) {
            return Verdict.refused(400, "It needs one " + Envelope.HEADER + ", which only a Waybill sender adds.");
        }
        String signatures = received.joined(Envelope.SIGNATURE);
        if (!Secret.verify(envelopeKeys, Envelope.head(id, timestamp, envelope), body, signatures)) {
            return Verdict.refused(401, Envelope.SIGNATURE + " does not match.");
        }
        try {
            return genuine(Envelope.open(envelope, body));
        } catch (IllegalArgumentException e) {
            return Verdict.refused(400, Envelope.HEADER + " is malformed.");
        }
    }

    private static Verdict genuine(IncomingMessage message) {
        return new Verdict(200, "It is genuine.", message);
    }

    private static WebhookVerifier create(boolean enveloped, String secret) {
        return new WebhookVerifier(enveloped, List.of(Secret.parse(secret)), Duration.ofMinutes(5), Clock.systemUTC());
    }
}
