package dev.waybill.micrometer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Event;
import dev.waybill.Handler;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;

/** A database, a node and a Prometheus registry for one test. */
abstract class Rig {

    static final String TYPE = "invoice.paid";
    static final Duration OFTEN = Duration.ofMillis(50);
    static final Handler<byte[]> NOTHING = (event, tx) -> {};

    final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    final TestDatabase db = PostgresServer.shared().newDatabase();

    Waybill waybill;
    WaybillGauges gauges;

    @AfterEach
    final void closeAll() {
        try (db;
                Waybill node = waybill;
                WaybillGauges reader = gauges) {}
    }

    final WaybillBuilder node() {
        return Waybill.builder(db.pool(10)).retry(new Retry(3, Duration.ofMillis(1), Duration.ofMillis(1)));
    }

    static NewEvent event(String id) {
        return NewEvent.json(TYPE, "{\"iban\": \"DE02120300000000202051\"}").withId(id);
    }

    static IncomingMessage message(String id, Map<String, String> headers) {
        Map<String, String> attributes = Map.of("specversion", "1.0", "id", id, "source", "/shop", "type", TYPE);
        return IncomingMessage.of(attributes, headers, "application/json", "{}".getBytes(UTF_8));
    }

    final void publish(NewEvent... events) {
        waybill.inTransaction(tx -> tx.publishAll(List.of(events)));
    }

    /** The events at these positions. A node's own batches depend on timing. */
    final List<Event<byte[]>> batch(long first, long last) {
        Wait.until(() -> waybill.operations().event(last).isPresent());
        return LongStream.rangeClosed(first, last)
                .mapToObj(position -> waybill.operations().event(position).orElseThrow())
                .toList();
    }

    /** As Prometheus gets it: each series, with its labels, and its value. */
    final Map<String, Double> scrape() {
        return registry.scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .collect(Collectors.toMap(
                        line -> line.substring(0, line.lastIndexOf(' ')),
                        line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
    }

    static String series(String name, String subscription) {
        return "waybill_" + name + "{subscription=\"" + subscription + "\"}";
    }

    final void await(String series, double value) {
        Wait.untilAsserted(() -> assertThat(scrape()).containsEntry(series, value));
    }
}
