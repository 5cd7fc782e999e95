package dev.waybill.transport.webhook;

import static dev.waybill.transport.webhook.Partner.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import dev.waybill.Waybill;
import dev.waybill.micrometer.WaybillTracing;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Rig;
import dev.waybill.webhook.Webhook;
import io.micrometer.tracing.BaggageInScope;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.otel.bridge.OtelBaggageManager;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.micrometer.tracing.otel.propagation.BaggageTextMapPropagator;
import io.opentelemetry.api.baggage.propagation.W3CBaggagePropagator;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.context.propagation.TextMapPropagator;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** The tracer is set up as Spring Boot does it for {@code management.tracing.baggage.remote-fields}. */
class WebhookBaggageTest extends Rig {

    private static final String FIELD = "x-customer";
    private static final String VALUE = "ada-lovelace";

    @Test
    void theTraceGoesOnAndItsBaggageStays() throws IOException {
        Headers sent = send(webhook -> webhook);

        assertThat(sent.getFirst("traceparent")).isNotNull();
        assertThat(sent.entrySet().toString()).doesNotContain(VALUE, FIELD, "baggage");
    }

    @Test
    void itGoesAlongIfAskedFor() throws IOException {
        Headers sent = send(Webhook::includeBaggage);

        assertThat(sent.getFirst("baggage")).contains(VALUE);
        assertThat(sent.getFirst(FIELD)).isEqualTo(VALUE);
    }

    private Headers send(UnaryOperator<Webhook> settings) throws IOException {
        CompletableFuture<Headers> request = new CompletableFuture<>();
        Partner partner = closeLater(new Partner(exchange -> {
            request.complete(exchange.getRequestHeaders());
            exchange.sendResponseHeaders(200, -1);
        }));
        var sdk = SdkTracerProvider.builder()
                .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
                .build()
                .get("test");
        OtelCurrentTraceContext current = new OtelCurrentTraceContext();
        OtelBaggageManager baggage = new OtelBaggageManager(current, List.of(FIELD), List.of());
        Tracer tracer = new OtelTracer(sdk, current, event -> {}, baggage);
        ContextPropagators formats = ContextPropagators.create(TextMapPropagator.composite(
                W3CTraceContextPropagator.getInstance(),
                W3CBaggagePropagator.getInstance(),
                new BaggageTextMapPropagator(List.of(FIELD))));
        Webhook webhook = settings.apply(Webhook.to(partner.url()).secret(SECRET));
        Waybill shop = start(node(newDatabase(), webhook.listener("out", "*"))
                .observer(WaybillTracing.with(tracer, new OtelPropagator(formats, sdk))));

        Span span = tracer.nextSpan().start();
        try (Tracer.SpanInScope inSpan = tracer.withSpan(span);
                BaggageInScope inScope = tracer.createBaggageInScope(FIELD, VALUE)) {
            publish(shop, event("e", "k"));
        }
        assertThat(request).succeedsWithin(Wait.DEADLINE);
        return request.join();
    }
}
