package dev.waybill.webhook;

import dev.waybill.ExternalEvent;
import dev.waybill.ExternalListener;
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
        return switch (status) {
            case 409 -> new UnknownOutcome(said);
            case 410 -> new ServiceGone(said);
            case 429, 502, 503, 504 -> new ServiceDown(delay.orElse(Duration.ZERO), said);
            // No delay at all would spend every attempt at once.
            default -> delay.isEmpty() || delay.get().isZero() ? new Rejected(said) : new RetryAfter(delay.get(), said);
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

    /** An ordinary failure, which spends an attempt. */
    static final class Rejected extends RuntimeException {

        Rejected(String message) {
            super(message);
        }
    }
}
