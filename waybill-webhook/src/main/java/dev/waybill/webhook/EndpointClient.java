package dev.waybill.webhook;

import dev.waybill.spi.EndpointTransport;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import org.apache.hc.core5.http.config.CharCodingConfig;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.bootstrap.AsyncRequesterBootstrap;
import org.apache.hc.core5.http.impl.bootstrap.HttpAsyncRequester;
import org.apache.hc.core5.http.message.BasicHttpRequest;
import org.apache.hc.core5.http.nio.AsyncRequestProducer;
import org.apache.hc.core5.http.nio.entity.BasicAsyncEntityProducer;
import org.apache.hc.core5.http.nio.ssl.BasicClientTlsStrategy;
import org.apache.hc.core5.http.nio.support.BasicRequestProducer;
import org.apache.hc.core5.http.protocol.HttpProcessorBuilder;
import org.apache.hc.core5.http.protocol.RequestContent;
import org.apache.hc.core5.http.protocol.RequestTargetHost;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.NamedEndpoint;
import org.apache.hc.core5.net.URIAuthority;
import org.apache.hc.core5.reactor.IOReactorConfig;
import org.apache.hc.core5.reactor.ssl.SSLBufferMode;
import org.apache.hc.core5.util.TimeValue;

/**
 * Posts to customers' endpoints on a few threads, however many hang. It uses Apache HttpCore, because the JDK's client looks up
 * a host itself, and so cannot be held to the address that was checked. HttpCore follows no redirect and uses no proxy.
 */
final class EndpointClient implements AutoCloseable {

    static final String NOT_PUBLIC = "The host's address is private or special, so it is not called.";

    /** A few more than the calls that a relay runs at once. Idle ones give way. */
    private static final int CONNECTIONS = 2200;

    private static final int MOST_ADDRESSES = 4;
    private static final TimeValue IDLE = TimeValue.ofSeconds(30);

    private final HttpAsyncRequester client;
    private final Lookups lookups;
    private final Predicate<InetAddress> allowed;
    private final Set<String> includedHeaders;
    private final Duration timeout;
    private volatile long sweptAt = System.nanoTime();

    EndpointClient(
            SSLContext tls,
            Duration timeout,
            Set<String> includedHeaders,
            Lookups.Resolver resolver,
            Predicate<InetAddress> allowed) {
        this.timeout = timeout;
        this.includedHeaders = includedHeaders;
        this.allowed = allowed;
        this.lookups = new Lookups(resolver, timeout);
        this.client = AsyncRequesterBootstrap.bootstrap()
                .setIOReactorConfig(IOReactorConfig.custom().setIoThreadCount(2).build())
                .setHttp1Config(Http1Config.custom()
                        // Each connection has three, and by default they would take 200 MB together.
                        .setBufferSize(4096)
                        .setMaxLineLength(8192)
                        .setMaxHeaderCount(100)
                        .build())
                .setCharCodingConfig(
                        CharCodingConfig.custom().setCharset(new ShortLines()).build())
                // The default would ask for 100 Continue.
                .setHttpProcessor(HttpProcessorBuilder.create()
                        .addAll(new RequestContent(), new RequestTargetHost())
                        .build())
                .setTlsStrategy(
                        new BasicClientTlsStrategy(tls, SSLBufferMode.DYNAMIC, EndpointClient::checkHostName, null))
                .setMaxTotal(CONNECTIONS)
                .setDefaultMaxPerRoute(CONNECTIONS)
                .create();
        client.start();
    }

    /** The host is looked up and judged for each call. A connection is reused only for the same host and address. */
    @SuppressWarnings("FutureReturnValueIgnored") // The call has its own deadline.
    CompletableFuture<EndpointTransport.Answer> post(EndpointTransport.Request request) {
        sweep();
        URI url = request.url();
        Map<String, String> configured = new HashMap<>(request.headers());
        String userInfo = url.getRawUserInfo();
        if (userInfo != null) {
            configured.put("Authorization", RequestHeaders.basic(UrlTemplate.credentialsIn(userInfo)));
        }
        EndpointCall call = new EndpointCall(client, url, producer(request, configured), timeout, () -> {
            List<String> secret = new ArrayList<>(configured.values());
            Stream.of(userInfo, url.getRawQuery()).filter(Objects::nonNull).forEach(secret::add);
            return new Quoter(secret);
        });
        CompletableFuture<EndpointTransport.Answer> answer = call.answer();
        lookups.of(EndpointCall.nameOf(url)).thenAccept(found -> {
            List<InetAddress> usable =
                    found.stream().filter(allowed).limit(MOST_ADDRESSES).toList();
            if (usable.isEmpty()) {
                call.refuse(found.isEmpty() ? "The host's name could not be looked up." : NOT_PUBLIC);
            } else {
                call.connect(usable);
            }
        });
        return answer;
    }

    @Override
    public void close() {
        lookups.close();
        client.close(CloseMode.IMMEDIATE);
    }

    private AsyncRequestProducer producer(EndpointTransport.Request request, Map<String, String> configured) {
        URI url = request.url();
        String path = (url.getRawPath().isEmpty() ? "/" : url.getRawPath())
                + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
        BasicHttpRequest message = new BasicHttpRequest(
                "POST", url.getScheme(), new URIAuthority(EndpointCall.nameOf(url), url.getPort()), path);
        List<Secret> secrets = request.secrets().stream().map(Secret::parse).toList();
        new RequestHeaders(secrets, configured, true)
                .of(new OutwardEvent(request.event(), includedHeaders), Instant.now())
                .forEach(message::addHeader);
        return new BasicRequestProducer(
                message, new BasicAsyncEntityProducer(request.event().payload(), null));
    }

    /** It also makes the pool forget hosts that are no longer called. */
    private void sweep() {
        if (System.nanoTime() - sweptAt > IDLE.toNanoseconds()) {
            sweptAt = System.nanoTime();
            client.closeIdle(IDLE);
        }
    }

    private static void checkHostName(NamedEndpoint host, SSLEngine engine) {
        SSLParameters parameters = engine.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        engine.setSSLParameters(parameters);
    }
}
