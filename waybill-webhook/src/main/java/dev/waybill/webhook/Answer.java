package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/** A response whose status has arrived. It keeps the start of the body, and hangs up on a long one. */
final class Answer implements HttpResponse.BodySubscriber<Void> {

    private static final int KEPT_BYTES = 16 * 1024;

    /** Reading a body to its end keeps the connection for the next call, which is worth this much. */
    private static final int READ_BYTES = 64 * 1024;

    private final HttpResponse.ResponseInfo head;
    private final ByteBuffer kept;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private final CompletableFuture<Flow.Subscription> subscription = new CompletableFuture<>();
    private long read;

    Answer(HttpResponse.ResponseInfo head) {
        this.head = head;
        this.kept = ByteBuffer.allocate(isSuccess() ? 0 : KEPT_BYTES);
    }

    int status() {
        return head.statusCode();
    }

    boolean isSuccess() {
        return status() / 100 == 2;
    }

    HttpHeaders headers() {
        return head.headers();
    }

    synchronized String bodySoFar() {
        return new String(kept.array(), 0, kept.position(), UTF_8);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
    void hangUp() {
        if (ended.complete(null)) {
            subscription.thenAccept(Flow.Subscription::cancel);
        }
    }

    @Override
    public CompletionStage<Void> getBody() {
        return ended;
    }

    @Override
    public void onSubscribe(Flow.Subscription given) {
        subscription.complete(given);
        given.request(Long.MAX_VALUE);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        if (keep(buffers) > READ_BYTES) {
            hangUp();
        }
    }

    @Override
    public void onError(@Nullable Throwable brokenBody) {
        ended.complete(null);
    }

    @Override
    public void onComplete() {
        ended.complete(null);
    }

    private synchronized long keep(List<ByteBuffer> buffers) {
        for (ByteBuffer buffer : buffers) {
            read += buffer.remaining();
            kept.put(buffer.slice(buffer.position(), Math.min(buffer.remaining(), kept.remaining())));
        }
        return read;
    }
}
