package dev.waybill.micrometer;

import static io.opentelemetry.api.common.AttributeKey.longKey;
import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.WaybillBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The way through brokers and webhooks is tested in testing/transports. */
class TracingTest extends Rig {

    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final String TRACEPARENT = "00-" + TRACE + "-b7ad6b7169203331-01";

    private final Otel otel = new Otel();

    @Test
    void aTraceGoesFromTheRequestToListenersAndOnToTheirFollowUps() {
        waybill = traced().listener("ledger", TYPE, (event, tx) -> {
                    otel.inRequest("query", () -> {});
                    tx.publish(NewEvent.json("invoice.booked", "{}"));
                })
                .listener(ExternalListener.named("mail").on("invoice.booked", byte[].class, event -> {}))
                .start();

        SpanData request =
                otel.inRequest("POST /pay", () -> publish(event("e-1").withTenant("zoë")));

        SpanData ledger = otel.await("process ledger", 1).get(0);
        assertChild(ledger, request);
        assertChild(otel.await("query", 1).get(0), ledger);
        assertChild(otel.await("process mail", 1).get(0), ledger);
        assertThat(ledger.getKind()).isEqualTo(SpanKind.CONSUMER);
        assertThat(ledger.getAttributes().asMap())
                .isEqualTo(Map.of(
                        stringKey("messaging.system"), "waybill",
                        stringKey("messaging.operation.type"), "process",
                        stringKey("messaging.destination.subscription.name"), "ledger",
                        stringKey("messaging.message.id"), "e-1",
                        stringKey("cloudevents.event_type"), TYPE,
                        stringKey("waybill.tenant"), "zoë",
                        longKey("waybill.attempt"), 1L));
    }

    @Test
    void eachAttemptIsASpanAndAFailedOneSaysSo() {
        waybill = traced().listener("ledger", TYPE, (event, tx) -> {
                    if (event.attempt() == 1) {
                        throw new IllegalStateException("not yet");
                    }
                })
                .start();

        SpanData request = otel.inRequest("POST /pay", () -> publish(event("e")));

        List<SpanData> attempts = otel.await("process ledger", 2);
        assertThat(attempts).allSatisfy(attempt -> assertChild(attempt, request));
        assertThat(attempts.get(0).getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
        assertThat(attempts.get(1).getStatus().getStatusCode()).isNotEqualTo(StatusCode.ERROR);
    }

    @Test
    void anEventWithoutAUsableContextBeginsATraceAndInheritsNone() {
        waybill = traced().listener(
                        Listener.named("ledger").on(TYPE, byte[].class, NOTHING).lanes(1))
                .start();

        publish(
                event("traced").withHeader("traceparent", TRACEPARENT),
                event("bare"),
                event("garbled").withHeader("traceparent", "00-\n-?"));

        assertThat(otel.await("process ledger", 3))
                .extracting(span -> span.getParentSpanContext().isValid())
                .containsExactly(true, false, false);
    }

    @Test
    void anIncomingHeaderIsFoundInAnyCase() {
        waybill = traced().inbox(Inbox.named("shop"))
                .listener("ledger", TYPE, NOTHING)
                .start();

        waybill.intake("shop").accept(message("e", Map.of("Traceparent", TRACEPARENT)));

        assertThat(otel.await("process ledger", 1).get(0).getTraceId()).isEqualTo(TRACE);
    }

    @Test
    void aBatchLinksToEachRequestOnce() {
        waybill = traced().start();
        SpanData first = otel.inRequest("first", () -> publish(event("1"), event("2")));
        SpanData second = otel.inRequest("second", () -> publish(event("3")));
        publish(event("4").withHeader("traceparent", "garbled"));

        WaybillTracing.with(otel.tracer, otel.propagator)
                .calling("report", batch(1, 4))
                .close();

        SpanData batch = otel.await("process report", 1).get(0);
        assertThat(batch.getAttributes().get(longKey("messaging.batch.message_count")))
                .isEqualTo(4);
        assertThat(batch.getParentSpanContext().isValid()).isFalse();
        assertThat(batch.getLinks())
                .extracting(link -> link.getSpanContext().getTraceId()
                        + link.getSpanContext().getSpanId())
                .containsExactly(first.getTraceId() + first.getSpanId(), second.getTraceId() + second.getSpanId());
    }

    private WaybillBuilder traced() {
        return node().observer(WaybillTracing.with(otel.tracer, otel.propagator));
    }

    private static void assertChild(SpanData child, SpanData parent) {
        assertThat(child.getTraceId()).isEqualTo(parent.getTraceId());
        assertThat(child.getParentSpanId()).isEqualTo(parent.getSpanId());
    }
}
