package dev.waybill.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.Failures;
import dev.waybill.NewEvent;
import dev.waybill.PermanentFailure;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;

class ActuatorTest {

    private static final HttpClient HTTP = HttpClient.newHttpClient();
    private static final AtomicBoolean booksClosed = new AtomicBoolean();
    private static TestDatabase database;
    private static TcpProxy network;
    private static ConfigurableApplicationContext app;

    @BeforeAll
    static void start() throws IOException {
        database = PostgresServer.shared().newDatabase();
        network = new TcpProxy(database.server().port());
        app = App.on(database)
                .with(Feature.WEB, Feature.ACTUATOR)
                .properties(
                        "spring.datasource.url=" + database.server().url(database.name(), network.port()),
                        "spring.datasource.hikari.connection-timeout=2000",
                        // The pool keeps its first connection, so that the start does not race with that timeout.
                        "spring.datasource.hikari.minimum-idle=1",
                        "management.endpoints.web.exposure.include=*",
                        "management.endpoint.health.show-details=always",
                        "management.endpoint.env.show-values=always",
                        "management.endpoint.configprops.show-values=always",
                        "management.endpoint.health.group.delivery.include=waybill",
                        "management.endpoint.health.group.delivery.status.order=down,degraded,up",
                        "management.endpoint.health.group.delivery.status.http-mapping.down=503",
                        "management.endpoint.health.group.delivery.status.http-mapping.degraded=503",
                        "management.health.db.enabled=false",
                        "management.health.diskspace.enabled=false",
                        "waybill.poll-interval=100ms",
                        "waybill.cdc.enabled=false",
                        "waybill.cdc.password=hunter2",
                        "waybill.subscriptions.partner.types=never",
                        "waybill.subscriptions.partner.webhook.url=http://shop:hunter2@127.0.0.1:" + network.port(),
                        "waybill.subscriptions.partner.webhook.headers.X-Api-Key=hunter2",
                        "waybill.subscriptions.partner.webhook.secret[0]=whsec_" + "hunter20".repeat(5))
                .bean(
                        WaybillCustomizer.class,
                        builder -> builder.listener("books.eu", "invoice.*", (event, tx) -> {
                            if (booksClosed.get()) {
                                throw new PermanentFailure("The books are closed.");
                            }
                        }))
                .run();
    }

    @AfterAll
    static void stop() throws IOException {
        app.close();
        network.close();
        database.close();
    }

    @Test
    void aFailedEventIsShownAndLeavesTheApplicationInService() throws Exception {
        Waybill waybill = app.getBean(Waybill.class);
        awaitStatus("UP");
        booksClosed.set(true);
        waybill.inTransaction(tx -> tx.publish(NewEvent.json("invoice.paid", "{\"iban\": \"DE89\"}")));

        // The end of another test's outage can make it DEGRADED too.
        Wait.untilAsserted(() -> assertThat(
                        json("health/waybill").at("/details/problems/0").asText())
                .startsWith("books.eu has 1 FAILED."));
        awaitStatus("DEGRADED");
        assertThat(request("GET", "health").statusCode()).isEqualTo(200);
        assertThat(json("health").path("status").asText()).isEqualTo("UP");
        assertThat(request("GET", "health/delivery").statusCode()).isEqualTo(503);

        JsonNode all = json("waybill");
        assertThat(all.path("healthy").toString()).isEqualTo("false");
        assertThat(all.path("subscriptions").findValuesAsText("name")).containsExactly("books.eu", "partner");
        JsonNode books = json("waybill/books.eu");
        assertThat(books.at("/subscription/failed").asLong()).isEqualTo(1);
        assertThat(books.at("/subscription/kind").asText()).isEqualTo("transactional");
        assertThat(books.at("/subscription/oldestSeconds").isIntegralNumber()).isTrue();
        assertThat(books.at("/subscription/lastProgress").asText()).matches("\\d{4}-.*T.*Z");
        assertThat(all.fieldNames()).toIterable().contains("problems", "nodeProblems", "head", "setAside");
        assertThat(books.at("/failures/0/error").asText()).contains("The books are closed.");
        assertThat(all + " " + books).doesNotContain("DE89");

        booksClosed.set(false);
        waybill.operations().retry(Failures.of("books.eu"));
        awaitStatus("UP");
    }

    @Test
    void withoutItsDatabaseItIsDown() throws Exception {
        network.refuse();
        try {
            awaitStatus("DOWN");
            assertThat(request("GET", "health").statusCode()).isEqualTo(503);
        } finally {
            network.restore();
        }
        awaitStatus("UP");
    }

    @Test
    void theEndpointOnlyReads() throws Exception {
        assertThat(request("POST", "waybill/books.eu").statusCode()).isEqualTo(405);
        assertThat(request("DELETE", "waybill/books.eu").statusCode()).isEqualTo(405);
        assertThat(request("GET", "waybill/nobody").statusCode()).isEqualTo(404);
    }

    @Test
    void noEndpointShowsASecret() throws Exception {
        assertThat(request("GET", "env").body())
                .contains("100ms", "waybill.cdc.password")
                .doesNotContain("hunter2");
        assertThat(request("GET", "configprops").body()).contains("contexts").doesNotContain("hunter2");
    }

    @Test
    void theIndicatorCanBeTurnedOffAndTheEndpointMustBeExposed() {
        try (var quiet = App.on(database)
                .with(Feature.ACTUATOR)
                .properties("management.health.waybill.enabled=false")
                .run()) {
            assertThat(app.getBeanDefinitionNames()).contains("waybillHealthIndicator", "waybillEndpoint");
            assertThat(quiet.getBeanDefinitionNames()).doesNotContain("waybillHealthIndicator", "waybillEndpoint");
        }
    }

    private static void awaitStatus(String status) {
        Wait.untilAsserted(() -> {
            JsonNode health = json("health/waybill");
            assertThat(health.path("status").asText()).as("%s", health).isEqualTo(status);
        });
    }

    private static JsonNode json(String path) throws IOException, InterruptedException {
        return new ObjectMapper().readTree(request("GET", path).body());
    }

    private static HttpResponse<String> request(String method, String path) throws IOException, InterruptedException {
        URI uri = URI.create("http://127.0.0.1:" + App.port(app) + "/actuator/" + path);
        return HTTP.send(
                HttpRequest.newBuilder(uri)
                        .method(method, HttpRequest.BodyPublishers.noBody())
                        .build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
