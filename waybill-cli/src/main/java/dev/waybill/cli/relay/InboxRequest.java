package dev.waybill.cli.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.waybill.webhook.Verdict;
import dev.waybill.webhook.WebhookVerifier;
import io.javalin.http.Context;
import jakarta.servlet.ReadListener;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.function.Function;

/** One webhook, whose body is read as it arrives, without a thread in between. */
final class InboxRequest implements ReadListener {

    private static final Verdict INCOMPLETE = new Verdict(408, "The whole body did not come in time.", null);

    private final Context context;
    private final WebhookVerifier verifier;
    private final Semaphore memory;
    private final CompletableFuture<Verdict> verified = new CompletableFuture<>();
    private ByteArrayOutputStream body = new ByteArrayOutputStream();
    /** Whether the answer has been sent ahead of the rest of the body. */
    private boolean discarding;
    /** After this the server may reuse the request, so nothing touches it. */
    private boolean over;

    InboxRequest(Context context, WebhookVerifier verifier, Semaphore memory) {
        this.context = context;
        this.verifier = verifier;
        this.memory = memory;
    }

    /** Completes when the request can be ended. */
    CompletableFuture<Void> serve(Duration bodyTimeout, Function<Verdict, CompletableFuture<Verdict>> store) {
        try {
            start();
        } catch (IOException e) {
            onError(e);
        }
        return verified.completeOnTimeout(INCOMPLETE, bodyTimeout.toMillis(), MILLISECONDS)
                .thenCompose(verdict ->
                        verdict.message() == null ? CompletableFuture.completedFuture(verdict) : store.apply(verdict))
                .whenComplete((verdict, failure) -> end())
                .thenAccept(this::answer);
    }

    private synchronized void start() throws IOException {
        if (context.req().getContentLengthLong() > verifier.maxBodyBytes()) {
            refuse(tooLarge());
        }
        context.req().getInputStream().setReadListener(this);
    }

    @Override
    public void onDataAvailable() throws IOException {
        byte[] buffer = new byte[16 << 10];
        boolean more = true;
        while (more) {
            more = readInto(buffer);
        }
    }

    @Override
    public synchronized void onAllDataRead() {
        if (!over) {
            verified.complete(discarding ? INCOMPLETE : verifier.verify(headers(context.req()), body.toByteArray()));
        }
    }

    @Override
    public void onError(Throwable failure) {
        verified.complete(INCOMPLETE);
    }

    /** The lock is taken for each piece, so that a fast sender cannot keep a timeout out. */
    private synchronized boolean readInto(byte[] buffer) throws IOException {
        if (over || verified.isDone()) {
            return false;
        }
        ServletInputStream input = context.req().getInputStream();
        int count = input.isReady() ? input.read(buffer) : -1;
        if (count > 0 && !discarding) {
            if (body.size() + count > verifier.maxBodyBytes()) {
                refuse(tooLarge());
            } else if (memory.tryAcquire(count)) {
                body.write(buffer, 0, count);
            } else {
                refuse(InboxServer.BUSY);
            }
        }
        return count >= 0;
    }

    /** Answers at once, and reads on for a moment, for the reason that {@link WebhookVerifier#discard} gives. */
    @SuppressWarnings("FutureReturnValueIgnored") // It is the same future.
    private void refuse(Verdict verdict) throws IOException {
        discarding = true;
        forgetBody();
        verified.completeOnTimeout(verdict, WebhookVerifier.DISCARD_TIMEOUT.toMillis(), MILLISECONDS);
        byte[] reason = verdict.reason().getBytes(UTF_8);
        HttpServletResponse response = context.res();
        response.setStatus(verdict.status());
        response.setContentLength(reason.length);
        response.getOutputStream().write(reason);
        response.flushBuffer();
    }

    private synchronized void end() {
        over = true;
        forgetBody();
    }

    private synchronized void answer(Verdict verdict) {
        if (!discarding) {
            context.status(verdict.status()).result(verdict.reason());
        }
    }

    private void forgetBody() {
        memory.release(body.size());
        body = new ByteArrayOutputStream(0);
    }

    private Verdict tooLarge() {
        return new Verdict(413, "The body has more than " + verifier.maxBodyBytes() + " bytes.", null);
    }

    private static Map<String, List<String>> headers(HttpServletRequest request) {
        Map<String, List<String>> headers = new HashMap<>();
        for (String name : Collections.list(request.getHeaderNames())) {
            headers.put(name.toLowerCase(Locale.ROOT), Collections.list(request.getHeaders(name)));
        }
        return headers;
    }
}
