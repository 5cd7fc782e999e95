package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpHandler;
import dev.waybill.Intake;
import dev.waybill.webhook.Scheme.Window;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * Checks a request's signature, in any HTTP server. Only what is signed reaches the inbox, so a captured request that is
 * sent again with other headers is still the same event. Give each sender an inbox and a secret of its own.
 *
 * <p>It is immutable and safe to share: each setting returns a new verifier.
 */
public final class WebhookVerifier {

    /** The hash function of an HMAC. */
    public enum Hash {
        SHA1,
        SHA256,
        SHA512
    }

    /** How long a sender may take over a body. */
    public static final Duration BODY_TIMEOUT = Duration.ofSeconds(20);

    /** How long a sender whose body is too large gets to finish it. */
    public static final Duration DISCARD_TIMEOUT = Duration.ofSeconds(2);

    private static final int DEFAULT_BODY_BYTES = 4 << 20;
    private static final int MOST_BODY_BYTES = 16 << 20;
    private static final int BUFFER_BYTES = 16 << 10;

    private final Scheme scheme;
    private final Window window;
    private final int maxBodyBytes;

    private WebhookVerifier(Scheme scheme, Window window, int maxBodyBytes) {
        this.scheme = scheme;
        this.window = window;
        this.maxBodyBytes = maxBodyBytes;
    }

    /**
     * For a sender that is a Waybill {@link Webhook}, which also signs the event's attributes and headers. The event
     * arrives whole, and a request without that second signature is refused.
     */
    public static WebhookVerifier waybill(String secret) {
        return create(new StandardScheme("webhook-", true, List.of()), secret);
    }

    /**
     * For any other sender of Standard Webhooks. The message has {@code webhook-id} as its id, a JSON body, and no other
     * attribute or header. Tell the inbox where the type is, usually {@code type(Field.json("/type"))}. For a sender of
     * structured CloudEvents or batches, map no type: each event then has the id, the source and the type that its body
     * gives.
     */
    public static WebhookVerifier standard(String secret) {
        return create(new StandardScheme("webhook-", false, List.of()), secret);
    }

    /** Like {@link #standard}, with the headers {@code svix-id}, {@code svix-timestamp} and {@code svix-signature}. */
    public static WebhookVerifier svix(String secret) {
        return create(new StandardScheme("svix-", false, List.of()), secret);
    }

    /** For Stripe. The message has the event's id and time, and its type with a prefix, as in {@code stripe.invoice.paid}. */
    public static WebhookVerifier stripe(String secret) {
        return create(new StripeScheme(new HmacKeys(Hash.SHA256)), secret);
    }

    /**
     * For GitHub, which signs only the body. The message's id is the body's SHA-256, so deliveries with the same body are
     * one event. Its type, such as {@code github.pull_request.opened}, and its time are read from the body.
     */
    public static WebhookVerifier github(String secret) {
        return create(new HmacScheme("X-Hub-Signature-256", new HmacKeys(Hash.SHA256), GitHubEvent::read), secret);
    }

    /**
     * For a sender that puts the HMAC of the body in a header, in hex or base64, with or without a prefix such as
     * {@code sha256=}. The secret's text is the key. Tell the inbox where the type is, and the id and the time if the body
     * has them. Without an id, deliveries with the same body are one event. Without a time, a replay is known as one only
     * for the claim retention.
     */
    public static WebhookVerifier hmac(String header, Hash hash, String secret) {
        if (!requireNonNull(header, "The header's name is null.").matches("[A-Za-z0-9_-]+")) {
            throw new IllegalArgumentException("Give the name of the signature's header, such as X-Signature.");
        }
        return create(new HmacScheme(header, new HmacKeys(hash), HmacScheme::plain), secret);
    }

    /** Accepts a further secret, for rotation. */
    public WebhookVerifier withSecret(String secret) {
        return new WebhookVerifier(scheme.withSecret(secret), window, maxBodyBytes);
    }

    /**
     * How far a request's timestamp may be from this machine's clock. The default is 5 minutes. Keep it far below the
     * claim retention, which is what stops a replay within it.
     */
    public WebhookVerifier withTolerance(Duration tolerance) {
        if (!scheme.signsTime()) {
            throw new IllegalArgumentException("This sender signs no timestamp, so a tolerance would check nothing.");
        }
        if (tolerance.compareTo(Duration.ofSeconds(1)) < 0 || tolerance.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("The tolerance must be from 1 s to 1 day, and is " + tolerance + ".");
        }
        return new WebhookVerifier(scheme, new Window(tolerance, window.clock()), maxBodyBytes);
    }

    /**
     * How much of a stream is read. The default is 4 MiB. Anyone can make a request hold this much memory. Raise it only
     * together with the node's payload limit: of a body that is past both that and 4 MiB, the inbox keeps only the start.
     */
    public WebhookVerifier withMaxBodyBytes(int bytes) {
        if (bytes < 1 || bytes > MOST_BODY_BYTES) {
            throw new IllegalArgumentException(
                    "maxBodyBytes is " + bytes + ". Give a value from 1 to " + MOST_BODY_BYTES + ".");
        }
        return new WebhookVerifier(scheme, window, bytes);
    }

    /** For tests with recorded requests. */
    public WebhookVerifier withClock(Clock clock) {
        return new WebhookVerifier(
                scheme, new Window(window.tolerance(), requireNonNull(clock, "The clock is null.")), maxBodyBytes);
    }

    public int maxBodyBytes() {
        return maxBodyBytes;
    }

    /** A whole route for the JDK's server, which answers each request with its verdict. */
    public HttpHandler httpHandler(Intake intake) {
        requireNonNull(intake, "The intake is null.");
        return exchange -> {
            try (exchange) {
                if (!exchange.getRequestMethod().equals("POST")) {
                    exchange.getResponseHeaders().set("Allow", "POST");
                    exchange.sendResponseHeaders(405, -1);
                    return;
                }
                Verdict verdict = receive(exchange.getRequestHeaders(), exchange.getRequestBody(), intake);
                byte[] reason = verdict.reason().getBytes(UTF_8);
                exchange.getResponseHeaders().set("Content-Type", "text/plain;charset=UTF-8");
                exchange.sendResponseHeaders(verdict.status(), reason.length);
                exchange.getResponseBody().write(reason);
                exchange.getResponseBody().flush();
                discard(exchange.getRequestBody());
            }
        };
    }

    /** {@link #verify(Map, InputStream) Reads and verifies} a request, and {@link Verdict#storeIn stores} it. */
    public Verdict receive(Map<String, ?> headers, InputStream body, Intake intake) throws IOException {
        return verify(headers, body).storeIn(intake);
    }

    /** The same, for a body that the server has already read within a limit of its own. */
    public Verdict receive(Map<String, ?> headers, byte[] body, Intake intake) {
        return verify(headers, body).storeIn(intake);
    }

    /**
     * Reads the body and {@link #verify(Map, byte[]) verifies} it. The status is 413 as soon as the body is known to be too
     * large, and 408 if it is still coming after {@link #BODY_TIMEOUT}. A silent sender is for the server to time out.
     */
    public Verdict verify(Map<String, ?> headers, InputStream body) throws IOException {
        requireNonNull(body, "The body is null.");
        Instant deadline = window.clock().instant().plus(BODY_TIMEOUT);
        long declared = new ReceivedHeaders(headers).declaredLength();
        ByteArrayOutputStream read = new ByteArrayOutputStream();
        byte[] buffer = new byte[BUFFER_BYTES];
        while (Math.max(declared, read.size()) <= maxBodyBytes) {
            int count = body.read(buffer);
            if (count < 0) {
                return verify(headers, read.toByteArray());
            }
            if (window.clock().instant().isAfter(deadline)) {
                return Verdict.refused(408, "The body took more than " + BODY_TIMEOUT.toSeconds() + " s.");
            }
            read.write(buffer, 0, count);
        }
        return Verdict.refused(413, "The body has more than " + maxBodyBytes + " bytes.");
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
        Verdict verdict = scheme.verify(received, requireNonNull(body, "The body is null."), window);
        if (verdict.status() != 401 || received.declaredLength() <= body.length) {
            return verdict;
        }
        // The receiver has lost part of the body, and a 401 would blame the sender's secret.
        return body.length == 0
                ? Verdict.refused(500, "Something read the body before the verifier did, perhaps as a form.")
                : Verdict.refused(413, "The receiver has read only " + body.length + " bytes of the body.");
    }

    /**
     * Call it after a 413 has been sent and flushed. Many clients read no answer until they have sent their whole body,
     * and would see only a broken connection. This throws the rest away, for up to {@link #DISCARD_TIMEOUT}.
     */
    public static void discard(InputStream body) {
        long start = System.nanoTime();
        byte[] buffer = new byte[BUFFER_BYTES];
        try {
            int count = 0;
            while (count >= 0 && System.nanoTime() - start < DISCARD_TIMEOUT.toNanos()) {
                count = body.read(buffer);
            }
        } catch (IOException hungUp) {
            // A client that has seen the answer sends no more.
        }
    }

    private static WebhookVerifier create(Scheme scheme, String secret) {
        return new WebhookVerifier(
                scheme.withSecret(secret), new Window(Duration.ofMinutes(5), Clock.systemUTC()), DEFAULT_BODY_BYTES);
    }
}
