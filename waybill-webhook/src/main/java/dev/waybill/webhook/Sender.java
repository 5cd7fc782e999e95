package dev.waybill.webhook;

import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
import dev.waybill.NoEffect;
import dev.waybill.PermanentFailure;
import dev.waybill.RetryAfter;
import dev.waybill.ServiceDown;
import dev.waybill.ServiceGone;
import dev.waybill.UnknownOutcome;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Posts an event, and turns the status into what the engine should do about it. */
final class Sender implements ExternalListener.Call<byte[]> {

    private final UrlTemplate url;
    private final RequestHeaders headers;
    private final Transport transport;
    private final Quoter quoter;

    Sender(UrlTemplate url, RequestHeaders headers, Transport transport, Quoter quoter) {
        this.url = url;
        this.headers = headers;
        this.transport = transport;
        this.quoter = quoter;
    }

    @Override
    public void handle(ExternalEvent<byte[]> event) throws InterruptedException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(target(event)).POST(HttpRequest.BodyPublishers.ofByteArray(event.payload()));
        headers.of(event, Instant.now()).forEach(request::header);
        Answer answer = transport.exchange(request.build());
        if (!answer.isSuccess()) {
            throw failure(answer);
        }
    }

    private URI target(ExternalEvent<byte[]> event) {
        try {
            return url.render(event);
        } catch (IllegalArgumentException e) {
            throw new PermanentFailure("There is no URL for this event at " + url.origin() + ". " + e.getMessage());
        }
    }

    private RuntimeException failure(Answer answer) {
        int status = answer.status();
        String body = answer.bodySoFar().strip();
        String said = url.origin() + " answered " + status + meaning(status) + "."
                + (body.isEmpty() ? "" : "\nIts body: " + quoter.quote(body));
        Optional<Duration> delay = RetryAfterHeader.delay(answer.headers(), Instant.now());
        // No delay at all would spend every attempt at once.
        Optional<Duration> later = delay.filter(asked -> !asked.isZero());
        boolean down = status == 429 || (status >= 502 && status <= 504);
        if (status == 409) {
            return new UnknownOutcome(said);
        } else if (status == 410) {
            return new ServiceGone(said);
        } else if (isRefusal(status, body)) {
            return down
                    ? new ServiceDown(delay.orElse(Duration.ZERO), said)
                    : later.isPresent() ? new RetryAfter(later.get(), said) : new NoEffect(said);
        } else if (down) {
            return new UnknownOutcome(said, new ServiceDown(delay.orElse(Duration.ZERO), "The endpoint is down."));
        }
        return later.isPresent()
                ? new UnknownOutcome(said, new RetryAfter(later.get(), "The endpoint asks for a delay."))
                : new UnknownOutcome(said);
    }

    /**
     * Whether the answer says that the request was not acted on. An endpoint can fail with 500, or redirect with 302 or
     * 303, after it has acted, and a gateway can give up on one that goes on to act. Envoy reports that as 503.
     */
    private static boolean isRefusal(int status, String body) {
        return switch (status) {
            case 301, 307, 308, 501, 505 -> true;
            case 503 -> !body.contains("reset before headers");
            // A proxy's word for a connection that was closed while the endpoint worked.
            case 499 -> false;
            default -> status / 100 == 4;
        };
    }

    private static String meaning(int status) {
        return switch (status) {
            case 409 -> ", so an earlier request may still be running";
            case 410 -> ", so the endpoint is gone. The webhook is paused: remove it, or change its URL and resume it";
            case 429 -> ", which asks for fewer requests";
            default -> status / 100 == 3 ? ". Redirects are not followed: configure the final URL" : "";
        };
    }
}
