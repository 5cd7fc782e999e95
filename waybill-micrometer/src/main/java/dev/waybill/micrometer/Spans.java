package dev.waybill.micrometer;

import dev.waybill.Event;
import dev.waybill.spi.Observer;
import io.micrometer.tracing.Link;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.propagation.Propagator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A span for each call of a listener, named and tagged as OpenTelemetry's conventions for messaging have it. */
final class Spans implements Observer {

    /** Tracers drop more than this. */
    private static final int MAX_LINKS = 128;

    private static final Pattern TRACEPARENT =
            Pattern.compile("[0-9a-f]{2}-(?<trace>[0-9a-f]{32})-(?<span>[0-9a-f]{16})-(?<flags>[0-9a-f]{2})(-.*)?");

    private final Tracer tracer;
    private final Propagator propagator;

    Spans(Tracer tracer, Propagator propagator) {
        this.tracer = tracer;
        this.propagator = propagator;
    }

    @Override
    public Map<String, String> headers(String type) {
        Map<String, String> headers = new LinkedHashMap<>();
        TraceContext current = tracer.currentTraceContext().context();
        if (current != null) {
            propagator.inject(current, headers, (carrier, name, value) -> headers.put(name, value));
            listBaggageFields(headers);
        }
        return headers;
    }

    @Override
    public Scope calling(String subscription, List<Event<byte[]>> events) {
        Span span = (events.size() == 1 ? childOf(events.get(0)) : linkedTo(events))
                .name("process " + subscription)
                .kind(Span.Kind.CONSUMER)
                .tag("messaging.system", "waybill")
                .tag("messaging.operation.type", "process")
                .tag("messaging.destination.subscription.name", subscription)
                .start();
        // A batch holds one tenant's events.
        String tenant = events.get(0).tenant();
        if (tenant != null) {
            span.tag("waybill.tenant", tenant);
        }
        Tracer.SpanInScope current = tracer.withSpan(span);
        return new Scope() {
            @Override
            public void threw(Throwable error) {
                span.error(error);
            }

            @Override
            public void close() {
                try (current) {
                    span.end();
                }
            }
        };
    }

    /** A field of baggage can travel under its own name, and only the tracer knows it from any other header. */
    private void listBaggageFields(Map<String, String> headers) {
        List<String> fields = tracer.getAllBaggage().keySet().stream()
                .filter(field -> headers.keySet().stream().anyMatch(field::equalsIgnoreCase))
                .toList();
        if (!fields.isEmpty()) {
            headers.put(BAGGAGE_FIELDS, String.join(",", fields));
        }
    }

    private Span.Builder childOf(Event<?> event) {
        return propagator
                .extract(event, (carrier, name) -> Headers.find(event, name))
                .tag("messaging.message.id", event.id())
                .tag("cloudevents.event_type", event.type())
                .tag("waybill.attempt", event.attempt());
    }

    /** A span has one parent, so a batch begins a trace of its own. */
    private Span.Builder linkedTo(List<Event<byte[]>> batch) {
        Span.Builder span = tracer.spanBuilder().setNoParent().tag("messaging.batch.message_count", batch.size());
        batch.stream()
                .map(event -> Headers.find(event, "traceparent"))
                .filter(Objects::nonNull)
                .distinct()
                .map(TRACEPARENT::matcher)
                .filter(Matcher::matches)
                .limit(MAX_LINKS)
                .forEach(parent -> span.addLink(new Link(contextIn(parent))));
        return span;
    }

    /** A propagator gives a context only as the parent of a new span. */
    private TraceContext contextIn(Matcher traceparent) {
        return tracer.traceContextBuilder()
                .traceId(traceparent.group("trace"))
                .spanId(traceparent.group("span"))
                .sampled((Integer.parseInt(traceparent.group("flags"), 16) & 1) == 1)
                .build();
    }
}
