package dev.waybill.webhook;

import dev.waybill.ServiceDown;
import dev.waybill.UnknownOutcome;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;

/** One HTTP exchange under one deadline. The client's own timeout would stop counting at the response's headers. */
final class Transport {

    /** The status is the answer. The body only explains it, so a slow one is not waited for. */
    private static final Duration BODY_WAIT = Duration.ofMillis(500);

    private final URI origin;
    private final Duration timeout;
    private final Quoter quoter;
    private final HttpClient client;

    Transport(URI origin, SSLContext tls, Duration timeout, Quoter quoter) {
        this.origin = origin;
        this.timeout = timeout;
        this.quoter = quoter;
        this.client = HttpClient.newBuilder()
                // Otherwise plain HTTP asks for an upgrade, which some servers refuse along with the request.
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                // Ahead of the deadline, so that a silent host is known as an outage.
                .connectTimeout(timeout.dividedBy(2))
                .sslContext(tls)
                .build();
    }

    /** Throws {@link ServiceDown} if the request was not sent, and {@link UnknownOutcome} if it got no status. */
    Answer exchange(HttpRequest request) throws InterruptedException {
        long deadline = System.nanoTime() + timeout.toNanos();
        CompletableFuture<Answer> head = new CompletableFuture<>();
        CompletableFuture<HttpResponse<Void>> whole = client.sendAsync(request, info -> {
            Answer answer = new Answer(info);
            head.complete(answer);
            return answer;
        });
        try {
            CompletableFuture.anyOf(head, whole).get(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
            whole.get(Math.min(BODY_WAIT.toNanos(), deadline - System.nanoTime()), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            if (!head.isDone()) {
                throw new UnknownOutcome(origin + " did not answer within " + timeout.toMillis() + " ms.");
            }
        } catch (ExecutionException e) {
            if (!head.isDone()) {
                throw failure(e.getCause() == null ? e : e.getCause());
            }
        } finally {
            whole.cancel(true);
            if (head.isDone()) {
                head.join().hangUp();
            }
        }
        return head.join();
    }

    private RuntimeException failure(Throwable error) {
        for (Throwable cause = error; cause != null; cause = cause.getCause()) {
            if (cause instanceof ConnectException
                    || cause instanceof HttpConnectTimeoutException
                    || cause instanceof SSLHandshakeException) {
                return new ServiceDown("Could not connect to " + origin + ": " + quoter.describe(error));
            }
        }
        return new UnknownOutcome("The call to " + origin + " broke off: " + quoter.describe(error));
    }
}
