package dev.waybill.spring.observability;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.micrometer.ListenerContext;
import dev.waybill.spi.Observer;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

class ObservabilityTest {

    private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    private static final ThreadLocal<String> TENANT = new ThreadLocal<>();

    @AutoClose
    private final TestDatabase db = PostgresServer.shared().newDatabase();

    private final HttpClient http = HttpClient.newHttpClient();
    private final CompletableFuture<Map<String, String>> seen = new CompletableFuture<>();

    @RestController
    record Payments(Waybill waybill) {

        @GetMapping("/pay")
        void pay() {
            TENANT.set("acme");
            try (MDC.MDCCloseable request = MDC.putCloseable("requestId", "r-7")) {
                waybill.inTransaction(
                        tx -> tx.publish(NewEvent.json("invoice.paid", "{}").withId("e-1")));
            } finally {
                TENANT.remove();
            }
        }
    }

    @Test
    void aRequestsContextReachesTheListenerAndPrometheusSeesIt() throws Exception {
        try (ConfigurableApplicationContext running = shop().with(Feature.WEB, Feature.ACTUATOR, Feature.TRACING)
                .bean(Observer.class, ListenerContext.carry("tenant", TENANT))
                .properties(
                        "management.endpoints.web.exposure.include=prometheus",
                        "waybill.observability.carry-mdc=requestId",
                        "waybill.observability.gauge-interval=100ms")
                .run()) {
            get(running, "/pay");

            Wait.until(seen::isDone);
            assertThat(seen.get())
                    .containsEntry("traceId", TRACE)
                    .containsEntry("requestId", "r-7")
                    .containsEntry("tenant", "acme")
                    .containsEntry("waybill.event.id", "e-1");
            Wait.untilAsserted(() -> assertThat(get(running, "/actuator/prometheus"))
                    .contains(
                            "waybill_events_published_total{type=\"invoice.paid\"} 1.0",
                            "waybill_events_delivered_total{subscription=\"ledger\"} 1.0",
                            "waybill_delivery_latency_seconds_count{subscription=\"ledger\"} 1",
                            "waybill_subscription_oldest_age_seconds{subscription=\"ledger\"} 0.0"));
        }
    }

    @Test
    void withoutARegistryOrATracerThereAreStillLogFields() throws Exception {
        try (ConfigurableApplicationContext running = shop().run()) {
            running.getBean(Payments.class).pay();

            Wait.until(seen::isDone);
            assertThat(seen.get())
                    .isEqualTo(Map.of(
                            "waybill.subscription", "ledger",
                            "waybill.event.id", "e-1",
                            "waybill.event.type", "invoice.paid",
                            "tenant", "null"));
        }
    }

    @Test
    void anIntervalWithoutAUnitIsRefused() {
        assertThatException()
                .isThrownBy(shop().properties("waybill.observability.gauge-interval=15")::run)
                .havingRootCause()
                .withMessageContaining("gauge-interval is 15 ms");
    }

    private App shop() {
        return App.on(db, Payments.class)
                .bean(
                        WaybillCustomizer.class,
                        builder -> builder.listener("ledger", "invoice.*", (event, tx) -> {
                            Map<String, String> context = new HashMap<>(MDC.getCopyOfContextMap());
                            context.put("tenant", String.valueOf(TENANT.get()));
                            seen.complete(context);
                        }));
    }

    private String get(ApplicationContext running, String path) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + App.port(running) + path))
                .header("traceparent", "00-" + TRACE + "-b7ad6b7169203331-01")
                .build();
        return http.send(request, BodyHandlers.ofString()).body();
    }
}
