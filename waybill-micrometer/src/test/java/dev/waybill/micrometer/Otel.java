package dev.waybill.micrometer;

import dev.waybill.testing.Wait;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.micrometer.tracing.propagation.Propagator;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.List;

/** OpenTelemetry's SDK behind Micrometer's bridge, with the spans that it has ended. */
final class Otel {

    private final InMemorySpanExporter ended = InMemorySpanExporter.create();
    private final io.opentelemetry.api.trace.Tracer sdk = SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(ended))
            .build()
            .get("test");

    final Tracer tracer = new OtelTracer(sdk, new OtelCurrentTraceContext(), event -> {});
    final Propagator propagator =
            new OtelPropagator(ContextPropagators.create(W3CTraceContextPropagator.getInstance()), sdk);

    SpanData inRequest(String name, Runnable work) {
        Span span = tracer.nextSpan().name(name).start();
        try (Tracer.SpanInScope current = tracer.withSpan(span)) {
            work.run();
        } finally {
            span.end();
        }
        return await(name, 1).get(0);
    }

    List<SpanData> await(String name, int count) {
        Wait.until(() -> named(name).size() >= count);
        return named(name);
    }

    private List<SpanData> named(String name) {
        return ended.getFinishedSpanItems().stream()
                .filter(span -> span.getName().equals(name))
                .toList();
    }
}
