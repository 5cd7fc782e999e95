package dev.waybill.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.spi.EndpointTransport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hc.core5.concurrent.FutureCallback;
import org.apache.hc.core5.http.EntityDetails;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.bootstrap.HttpAsyncRequester;
import org.apache.hc.core5.http.nio.AsyncClientEndpoint;
import org.apache.hc.core5.http.nio.AsyncRequestProducer;
import org.apache.hc.core5.http.nio.AsyncResponseConsumer;
import org.apache.hc.core5.http.nio.CapacityChannel;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** One request to a customer's endpoint, under one deadline. It keeps the start of the body, and hangs up on a long one. */
final class EndpointCall implements AsyncResponseConsumer<Boolean> {

    private static final int KEPT_BYTES = 4096;

    /** The status is the answer. The body only explains it, so a slow one is not waited for. */
    private static final long BODY_WAIT_MILLIS = 500;

    private final HttpAsyncRequester client;
    private final URI url;
    private final AsyncRequestProducer request;
    private final Duration timeout;
    private final Supplier<Quoter> quoter;

    /** With why it has ended early, or empty if the whole answer has come. */
    private final CompletableFuture<String> ended = new CompletableFuture<>();

    /** How many addresses are being tried, or are next. */
    private final AtomicInteger connecting = new AtomicInteger(1);

    private final AtomicBoolean connected = new AtomicBoolean();
    private final ByteArrayOutputStream body = new ByteArrayOutputStream();
    private volatile @Nullable HttpResponse head;
    private volatile boolean reusable;

    EndpointCall(
            HttpAsyncRequester client,
            URI url,
            AsyncRequestProducer request,
            Duration timeout,
            Supplier<Quoter> quoter) {
        this.client = client;
        this.url = url;
        this.request = request;
        this.timeout = timeout;
        this.quoter = quoter;
    }

    /** Starts the clock. */
    CompletableFuture<EndpointTransport.Answer> answer() {
        long millis = timeout.toMillis();
        return ended.completeOnTimeout("There was no answer within " + millis + " ms.", millis, TimeUnit.MILLISECONDS)
                .thenApply(this::answer);
    }

    void refuse(String why) {
        ended.complete(why);
    }

    /**
     * Tries each in turn, and the next also beside one that is slow. The client connects to exactly that address, and checks a
     * certificate against the URL's host.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks get the results.
    void connect(List<InetAddress> addresses) {
        if (ended.isDone() || connected.get()) {
            return;
        }
        boolean tls = url.getScheme().equalsIgnoreCase("https");
        int port = url.getPort() >= 0 ? url.getPort() : tls ? 443 : 80;
        HttpHost host = new HttpHost(url.getScheme(), addresses.get(0), nameOf(url), port);
        CompletableFuture<Boolean> goOn = new CompletableFuture<>();
        connecting.addAndGet(Math.min(2, addresses.size()) - 1);
        if (addresses.size() > 1) {
            goOn.completeOnTimeout(true, timeout.toMillis() / 5, TimeUnit.MILLISECONDS)
                    .thenRun(() -> connect(addresses.subList(1, addresses.size())));
        }
        // The client takes this for the connection's limit on silence too, so it must outlast the call.
        Timeout patience = Timeout.ofMilliseconds(timeout.toMillis() + 1000);
        client.connect(host, patience, null, callback(this::send, error -> {
            if (connecting.decrementAndGet() == 0) {
                // The error's own message has the address, which need not be the customer's to know.
                refuse("Could not connect: " + error.getClass().getSimpleName());
            }
            goOn.complete(true);
        }));
    }

    /** The host, without the brackets around an IPv6 address. */
    static String nameOf(URI url) {
        return url.getHost().replace("[", "").replace("]", "");
    }

    @Override
    public void consumeResponse(
            HttpResponse response, @Nullable EntityDetails entity, HttpContext context, FutureCallback<Boolean> done) {
        head = response;
        // After a refusal the rest of the request may be unsent.
        reusable = response.getCode() / 100 == 2
                && DefaultConnectionReuseStrategy.INSTANCE.keepAlive(null, response, context);
        if (entity == null) {
            ended.complete("");
        } else {
            var unused = ended.completeOnTimeout("The body is slow.", BODY_WAIT_MILLIS, TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public void informationResponse(HttpResponse response, HttpContext context) {}

    @Override
    public void updateCapacity(CapacityChannel channel) throws IOException {
        channel.update(KEPT_BYTES);
    }

    @Override
    public void consume(ByteBuffer bytes) {
        byte[] some = new byte[Math.min(bytes.remaining(), KEPT_BYTES - body.size())];
        bytes.get(some);
        body.writeBytes(some);
        if (bytes.hasRemaining()) {
            ended.complete("The body is long.");
        }
    }

    @Override
    public void streamEnd(List<? extends Header> trailers) {
        ended.complete("");
    }

    @Override
    public void failed(Exception error) {
        ended.complete("The call broke off: " + quoter.get().describe(error));
    }

    @Override
    public void releaseResources() {}

    @SuppressWarnings("FutureReturnValueIgnored") // This consumer hears of each end.
    private void send(AsyncClientEndpoint connection) {
        if (connected.getAndSet(true)) {
            connection.releaseAndDiscard();
            return;
        }
        ended.thenAccept(why -> {
            if (why.isEmpty() && reusable) {
                connection.releaseAndReuse();
            } else {
                connection.releaseAndDiscard();
            }
        });
        try {
            if (!ended.isDone()) {
                connection.execute(request, this, callback(done -> {}, this::failed));
            }
        } catch (RuntimeException e) {
            failed(e);
        }
    }

    private EndpointTransport.Answer answer(String why) {
        HttpResponse response = head;
        if (response == null) {
            return EndpointTransport.Answer.none(why);
        }
        String text = body.toString(UTF_8).strip();
        Duration retryAfter = response.getCode() / 100 == 2
                ? Duration.ZERO
                : RetryAfterHeader.delay(timesIn(response), Instant.now()).orElse(Duration.ZERO);
        return new EndpointTransport.Answer(
                response.getCode(), text.isEmpty() ? text : quoter.get().hide(text), retryAfter);
    }

    private static HttpHeaders timesIn(HttpResponse response) {
        Map<String, List<String>> times = new HashMap<>();
        for (String name : List.of("Retry-After", "Date")) {
            times.put(
                    name,
                    Stream.of(response.getHeaders(name)).map(Header::getValue).toList());
        }
        return HttpHeaders.of(times, (name, value) -> true);
    }

    private static <T> FutureCallback<T> callback(Consumer<T> completed, Consumer<Exception> failed) {
        return new FutureCallback<>() {
            @Override
            public void completed(T result) {
                completed.accept(result);
            }

            @Override
            public void failed(Exception error) {
                failed.accept(error);
            }

            @Override
            public void cancelled() {
                failed.accept(new CancellationException());
            }
        };
    }
}
