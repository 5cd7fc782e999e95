package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.internal.fields.SealedValues;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.SelfSigned;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import dev.waybill.webhook.WebhookVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From PostgreSQL, whose URL is in the environment. */
@Tag("slow")
class RelayToWebhookTest {

    @AutoClose
    private final TestDatabase database = PostgresServer.shared().newDatabase();

    @AutoClose
    private final Endpoint endpoint = new Endpoint();

    private final Map<String, String> environment = Map.of(
            "WAYBILL_URL", database.url(), "OLD", Endpoint.SECRET, "NEW", Endpoint.NEW_SECRET, "TOKEN", "hunter2");

    @TempDir
    private Path folder;

    RelayToWebhookTest() throws IOException, GeneralSecurityException {}

    @Test
    void sendsWhatSqlPublishesAndFinishesItsCallOnSigterm() throws IOException {
        Path config = config("poll-interval: 50ms");
        try (RelayChild relay = new RelayChild(config, environment)) {
            relay.awaitLog("Relaying from");
            CountDownLatch answer = endpoint.hold();
            publish(1);
            Wait.until(() -> endpoint.requests.size() == 1);

            relay.terminate();
            relay.awaitLog("Stopping");
            answer.countDown();

            assertThat(relay.exitStatus()).isZero();
            assertThat(relay.log()).contains("Stopped.").doesNotContain("whsec_", "hunter2", "WARN", "ERROR");
        }
        Endpoint.Request request = endpoint.requests.get(0);
        assertThat(request.path()).isEqualTo("/hooks/invoice.paid");
        assertThat(request.headers().getFirst("Authorization")).isEqualTo("Bearer hunter2");
        assertThat(request.headers().getFirst("baggage")).isEqualTo("a=1");
        for (String secret : List.of(Endpoint.SECRET, Endpoint.NEW_SECRET)) {
            assertThat(WebhookVerifier.waybill(secret)
                            .verify(request.headers(), request.body().getBytes(UTF_8))
                            .status())
                    .isEqualTo(200);
        }

        publish(2);
        try (RelayChild restarted = new RelayChild(config, environment)) {
            Wait.until(() -> endpoint.bodies().contains("2"));
            assertThat(endpoint.bodies()).containsExactly("1", "2");
        }
    }

    @Test
    void waitsForTheDatabaseAndOutlivesItsRestart() throws IOException {
        Path config = config("cdc: true\nhttp: { port: 0, dashboard: { read-only: true } }");
        database.server().crash();
        try (RelayChild relay = new RelayChild(config, environment);
                RelayChild impatient = new RelayChild(config, environment)) {
            relay.awaitLog("Waiting for the database");
            impatient.awaitLog("Waiting for the database");
            impatient.terminate();
            assertThat(impatient.exitStatus()).isZero();
            Site site = relay.site();
            assertThat(Stream.of("health/live", "health/ready", "").map(site::status))
                    .containsExactly(200, 503, 503);

            database.server().start();
            relay.awaitLog("Relaying from");
            Wait.until(() -> site.status("health/ready") == 200);
            database.whileDown(() -> {
                Wait.until(() -> relay.log().contains("Waybill keeps trying")
                        || relay.log().contains("change feed is down"));
                Wait.until(() -> site.status("health/ready") == 503);
                assertThat(Stream.of("health/live", "metrics").map(site::status))
                        .containsOnly(200);
            });
            publish(1);

            Wait.until(() -> endpoint.bodies().contains("1"));
            Wait.until(() -> site.status("health/ready") == 200);
            Wait.untilAsserted(() -> assertThat(site.text("metrics"))
                    .containsPattern("waybill_events_delivered_total\\{.*subscription=\"partner\".*} 1")
                    .contains("waybill_subscription_backlog"));
            assertThat(site.text("")).contains("partner", "Read-only");
        } finally {
            database.server().start();
        }
    }

    @Test
    void servesTenantsOwnDatabasesWhileOneOfThemIsDown() throws IOException {
        try (TestDatabase own = PostgresServer.shared().newDatabase();
                TestDatabase late = PostgresServer.shared().newDatabase()) {
            database.execute("ALTER DATABASE " + late.name() + " ALLOW_CONNECTIONS false");
            Path config = config("""
                    poll-interval: 50ms
                    require-tenant: "*"
                    http: { port: 0 }
                    tenant-databases:
                      zoë: { url: "%s", password: "${TOKEN}" }
                      late: { url: "%s", password: "${TOKEN}" }""".formatted(own.url(), late.url()));
            Invocation check = check(config);
            assertThat(check.out())
                    .contains("ok      tenant-databases.zoë", "failed  tenant-databases.late")
                    .doesNotContain("hunter2");
            assertThat(check.status()).isEqualTo(1);

            try (RelayChild relay = new RelayChild(config, environment)) {
                relay.awaitLog("Relaying from");
                publishOnceServed(own, "zoë");
                publishOnceServed(database, "shared");
                Wait.until(() -> endpoint.requests.size() == 2);
                relay.awaitLog("the database of the tenant late");
                assertThat(relay.site().status("health/ready")).isEqualTo(200);
                database.execute("ALTER DATABASE " + late.name() + " ALLOW_CONNECTIONS true");
                publishOnceServed(late, "late");
                Wait.until(() -> endpoint.requests.size() == 3);

                relay.terminate();
                assertThat(relay.exitStatus()).isZero();
                assertThat(relay.log()).containsOnlyOnce("ERROR").doesNotContain("hunter2");
            }
        }
        assertThat(endpoint.requests)
                .extracting(request -> request.headers().getFirst("ce-tenantid"))
                .containsExactlyInAnyOrder("zo%C3%AB", "shared", "late");
    }

    @Test
    void anEventThatBreaksItsSchemaIsFailedAndNeverSent() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("schemas")).resolve("invoice.paid.json"), """
                {"type": "object", "required": ["amount"],
                 "properties": {"amount": {"type": "number"}, "iban": {"type": "string", "x-gdpr-sensitive": true}}}""");
        String valid = "{\"amount\": 10.50, \"iban\": \"" + SealedValues.envelope(7, new byte[40]) + "\"}";
        try (RelayChild relay = new RelayChild(config("schemas: ./schemas\npoll-interval: 50ms"), environment)) {
            relay.awaitLog("Relaying from");
            database.execute("SELECT waybill_publish('invoice.paid', 'A-1', ?)", "{\"amount\": \"ten\"}");
            database.execute("SELECT waybill_publish('invoice.paid', 'A-2', ?)", valid);

            Wait.untilAsserted(() -> assertThat(database.rows("SELECT state, error FROM waybill_pending"))
                    .singleElement()
                    .asString()
                    .startsWith("failed")
                    .contains("/amount"));
            Wait.until(() -> !endpoint.requests.isEmpty());
            assertThat(endpoint.bodies()).containsExactly(valid);
        }
    }

    @Test
    void saysOnceThatTheEndpointIsDown() throws IOException {
        Path config = config("poll-interval: 50ms");
        endpoint.close();
        try (RelayChild relay = new RelayChild(config, environment)) {
            relay.awaitLog("Relaying from");
            publish(1);

            relay.awaitLog("Subscription partner: its service is down");
            assertThat(relay.log()).containsOnlyOnce("WARN").contains("Could not connect to https://");
        }
    }

    @Test
    void aNewWebhookMustSayWhereItStarts() throws IOException {
        Invocation.in(environment, "migrate");
        publish(1);

        try (RelayChild relay = new RelayChild(config(""), environment)) {
            assertThat(relay.exitStatus()).isEqualTo(2);
            assertThat(relay.log()).hasLineCount(1).contains("Set start-from to beginning");
        }
    }

    @Test
    void checkTriesEverythingAndChangesNothing() throws IOException {
        Invocation ready = check(config("cdc: true"));
        assertThat(ready.out())
                .contains("ok      database", "will create", "ok      cdc", "ok      subscriptions.partner");
        assertThat(ready.status()).isZero();
        assertThat(endpoint.requests).isEmpty();
        assertThat(database.number("SELECT count(*) FROM pg_tables WHERE tablename LIKE 'waybill%'"))
                .isZero();

        database.execute("CREATE ROLE follower LOGIN");
        endpoint.close();
        Invocation unready = check(config("validate-only: true\ncdc: { user: follower }"));
        assertThat(unready.out())
                .contains("failed  schema", "failed  cdc", "REPLICATION", "failed  subscriptions.partner");
        assertThat(unready.status()).isEqualTo(1);

        Invocation refused =
                check(config("database: { url: '" + database.url().replace("=postgres", "=nobody") + "' }"));
        assertThat(refused.out()).contains("failed  database");
        assertThat(refused.status()).isEqualTo(2);
    }

    private Invocation check(Path config) {
        return Invocation.in(environment, "relay", "--config", config.toString(), "--check");
    }

    private Path config(String node) throws IOException {
        Files.writeString(
                folder.resolve("ca.pem"), Files.readString(SelfSigned.shared().certificate()));
        return Files.writeString(folder.resolve("relay.yaml"), """
                %s
                subscriptions:
                  partner:
                    types: ["invoice.*"]
                    webhook:
                      url: %s/hooks/{type}
                      secret: ["${OLD}", "${NEW}"]
                      headers: { Authorization: "Bearer ${TOKEN}" }
                      include-baggage: true
                      tls: { ca-certificate: ca.pem }
                """.formatted(node, endpoint.url()));
    }

    private static void publishOnceServed(TestDatabase where, String tenant) {
        Wait.until(() -> where.number("SELECT count(*) FROM pg_tables WHERE tablename = 'waybill_cursor'") == 1
                && where.number("SELECT count(*) FROM waybill_cursor") > 0);
        where.execute("SELECT waybill_publish('invoice.paid', 'A-1', '1', tenant => ?)", tenant);
    }

    private void publish(int number) {
        database.execute(
                "SELECT waybill_publish('invoice.paid', 'A-1', '" + number + "', headers => '{\"baggage\": \"a=1\"}')");
    }
}
