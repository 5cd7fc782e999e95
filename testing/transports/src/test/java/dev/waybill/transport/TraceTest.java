package dev.waybill.transport;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.Inbox;
import dev.waybill.Relay;
import dev.waybill.Subscriber;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.kafka.Kafka;
import dev.waybill.micrometer.ListenerContext;
import dev.waybill.micrometer.WaybillTracing;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.testing.KafkaServer;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.Wait;
import dev.waybill.webhook.Webhook;
import dev.waybill.webhook.WebhookVerifier;
import io.micrometer.tracing.TraceContext;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelPropagator;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Scope;
import io.opentelemetry.context.propagation.ContextPropagators;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A request's trace and its tenant reach a listener in another service, with OpenTelemetry's SDK on both sides. */
class TraceTest extends Rig {

    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    /** Without a processor, it would make no spans. */
    private final Tracer sdk = SdkTracerProvider.builder()
            .addSpanProcessor(SimpleSpanProcessor.create(SpanExporter.composite()))
            .build()
            .get("test");

    private final OtelTracer tracer = new OtelTracer(sdk, new OtelCurrentTraceContext(), event -> {});
    private final CompletableFuture<List<String>> seen = new CompletableFuture<>();

    @Test
    void throughRabbitMq() {
        RabbitMq rabbit = RabbitMq.at(RabbitServer.shared().uri());

        receive(Inbox.named("shop").from(rabbit.fromPartitions("traced", 1)));

        assertArrives(Relay.named("out").types("*").to(rabbit.toPartitions("traced", 1)));
    }

    @Test
    void throughKafka() {
        Kafka kafka = Kafka.at(KafkaServer.shared().servers());
        String topic = KafkaServer.shared().newTopic(1);

        receive(Inbox.named("shop").from(kafka.source(topic, topic)));

        assertArrives(Relay.named("out").types("*").to(kafka.destination(topic)));
    }

    @Test
    void throughAWebhook() throws IOException {
        String secret = "whsec_" + Base64.getEncoder().encodeToString(new byte[32]);
        Waybill receiver = receive(Inbox.named("shop"));
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] body = exchange.getRequestBody().readAllBytes();
            int status = WebhookVerifier.waybill(secret)
                    .receive(exchange.getRequestHeaders(), body, receiver.intake("shop"))
                    .status();
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.start();
        closeLater(() -> server.stop(0));

        assertArrives(Webhook.to("http://127.0.0.1:" + server.getAddress().getPort())
                .secret(secret)
                .listener("out", "*"));
    }

    private Waybill receive(Inbox inbox) {
        return start(observed(node(newDatabase())).inbox(inbox).listener("books", "*", (event, tx) -> {
            TraceContext own = tracer.currentSpan().context();
            seen.complete(List.of(own.traceId(), own.parentId(), String.valueOf(TENANT.get())));
        }));
    }

    private void assertArrives(Subscriber<?> sender) {
        Waybill shop = start(observed(node(newDatabase(), sender)));
        Span request = sdk.spanBuilder("POST /pay").startSpan();

        TENANT.set("Müller & Söhne");
        try (Scope current = request.makeCurrent()) {
            publish(shop, event("e", "k"));
        } finally {
            TENANT.remove();
        }

        assertThat(seen)
                .succeedsWithin(Wait.DEADLINE)
                .isEqualTo(List.of(
                        request.getSpanContext().getTraceId(),
                        request.getSpanContext().getSpanId(),
                        "Müller & Söhne"));
    }

    private WaybillBuilder observed(WaybillBuilder node) {
        return node.observer(ListenerContext.carry("tenant", TENANT))
                .observer(WaybillTracing.with(
                        tracer,
                        new OtelPropagator(ContextPropagators.create(W3CTraceContextPropagator.getInstance()), sdk)));
    }
}
