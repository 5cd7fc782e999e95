package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every file here is wrong, so nothing connects. */
class RelayMistakesTest {

    private static final Map<String, String> ENVIRONMENT =
            Map.of("WAYBILL_URL", "jdbc:postgresql://127.0.0.1:1/shop", "SECRET", "hunter2 !");
    private static final String HOOK = "url: 'https://127.0.0.1:1', secret: " + Endpoint.SECRET;
    private static final String RABBIT = "uri: 'amqp://127.0.0.1:1'";
    private static final String KAFKA = "servers: '127.0.0.1:1', topic: t";

    @TempDir
    private Path folder;

    @Test
    void eachOfASchedulesMistakesIsNamedAtItsSetting() throws IOException {
        Invocation run = check("""
                database: { url: "postgres://127.0.0.1:1/shop" }
                schedules:
                  nightly: { cron: "0 2 * * *", zone: Berlin, type: night.began, catch-up: some }
                  by night: { cron: "0 0 2 * * *", type: night.began }
                """);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err())
                .contains("nightly.cron: The cron expression", "six fields", "nightly.zone: There is no such time zone")
                .contains("nightly.catch-up: Give all or latest or none", "is malformed", "It is missing")
                .doesNotContain("subscriptions");
    }

    @Test
    void allMistakesComeAtOnceInTheOrderOfTheirLines() throws IOException {
        Invocation run = check("""
                database:
                  url: oracle://me:hunter2@127.0.0.1/shop
                pollInterval: 1ms
                schemas: ./schemas
                subscriptions:
                  partner:
                    types: ["invoice.*"]
                    start-form: yesterday
                    webhok:
                      url: ftp://127.0.0.1/hunter2
                      secret: ${PARTNER_SECRET}
                  partner: { types: a }
                """);

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.out()).isEmpty();
        assertThat(run.err()).doesNotContain("hunter2");
        assertThat(run.err().replace(folder + "/relay.yaml:", "").lines())
                .zipSatisfy(
                        List.of(
                                "2: database.url: The URL must look like",
                                "3: There is no setting pollInterval. Did you mean poll-interval?",
                                "3: pollInterval: poll-interval is 1 ms. Give a value from 10 ms to 365 d.",
                                "4: schemas: Cannot read the schemas in " + folder.resolve("schemas"),
                                "8: subscriptions.partner: There is no setting start-form. Did you mean start-from?",
                                "8: subscriptions.partner.start-form: Give beginning, now, or a time",
                                "9: subscriptions.partner: There is no setting webhok. Did you mean webhook?",
                                "10: subscriptions.partner.webhok.url: The webhook's URL must begin",
                                "11: subscriptions.partner.webhok.secret: The environment variable PARTNER_SECRET is not",
                                "12: subscriptions.partner: This name is already given on line 6."),
                        (line, start) -> assertThat(line).startsWith(start));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bind: 0.0.0.0                               | Give the dashboard a password, or set dashboard to false
            bind: 0.0.0.0, dashboard: {read-only: true} | Give the dashboard a password
            dashboard: {password: hunter2}              | at least 12 characters
            dashboard: {hosts: ["ops.example:80"]}      | without a scheme, a port
            port: 70000                                 | from 1 to 65535
            """)
    void thePortIsNeverOpenedUnguarded(String settings, String explanation) throws IOException {
        Invocation run = check("http: {%s}\nsubscriptions: {one: {types: a, webhook: {%s}}}".formatted(settings, HOOK));

        run.assertRefused(2, explanation);
        assertThat(run.err()).doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            types: a                                                       | Give it one of webhook, endpoints, rabbitmq, kafka
            webhook: {HOOK}                                                | one.types: It is missing
            types: [], webhook: {HOOK}                                     | list is empty
            types: '${SECRET}', webhook: {HOOK}                            | ${SECRET}
            types: a, webhook: {HOOK}, kafka: {KAFKA}                      | has webhook and kafka. Keep one
            types: a, webhook: {HOOK}, lanes: 2                            | for brokers
            types: a, webhook: {HOOK}, formerly: one                       | its own name
            types: a, webhook: {HOOK}, rate-limit: {calls: 5}              | rate-limit.per: It is missing
            types: a, webhook: {HOOK}, total-rate-limit: {per: 1s}         | total-rate-limit.calls: It is missing
            types: a, webhook: {HOOK}, tenant-rate-limit: {calls: 0, per: 1s} | tenant-rate-limit: calls is 0
            types: a, webhook: {HOOK}, total-concurrency: 0                | total-concurrency is 0
            types: a, webhook: {HOOK}, tenant-concurrency: 0               | tenant-concurrency is 0
            types: a, kafka: {KAFKA}, tenant-concurrency: 1                | only for webhooks
            types: a, webhook: {HOOK}, retry: {first-delay: 2h}            | max-delay is 1 h
            types: a, webhook: {url: 'https://127.0.0.1:1', secret: hunter2} | whsec_
            types: a, webhook: {HOOK, headers: {X-Token: a,hunter2}}       | has no value
            types: a, webhook: {HOOK, tls: {ca-certificate: ca.pem}}       | FOLDER/ca.pem
            types: a, webhook: {HOOK, tls: {ca-certificate: '-----BEGIN hunter2'}} | not its contents
            types: a, webhook: {HOOK, tls: {client-key: key.pem}}          | needs client-certificate
            types: a, rabbitmq: {RABBIT}                                   | one of exchange, partitions
            types: a, webhook: hunter2                                     | Give settings here
            types: a, rabbitmq: {RABBIT, exchange: e, prefetch: 5}         | for inboxes
            types: a, rabbitmq: {RABBIT, exchange: e}, lease: 1s           | only for webhooks
            types: a, rabbitmq: {RABBIT, exchange: e, tls: {}}             | amqps://
            types: a, rabbitmq: {RABBIT, partitions: {name: p, count: 65}} | number of partitions
            types: a, rabbitmq: {uri: 'amqp://me:hunter2%@h', exchange: e} | RabbitMQ URI
            types: a, kafka: {servers: 'me:hunter2@h', topic: t}           | host:port
            types: a, kafka: {KAFKA, properties: {acks: 1}}                | properties.acks: The Kafka setting acks
            types: a, kafka: {KAFKA, properties: {securty.protocol: SSL}}  | Did you mean security.protocol?
            types: a, kafka: {KAFKA, login: {mechanism: X, user: me, password: hunter2}} | SASL mechanism
            """)
    void aWrongSubscriptionGetsOneLine(String settings, String explanation) throws IOException {
        Invocation run = check("subscriptions:\n  one: {"
                + settings.replace("HOOK", HOOK).replace("RABBIT", RABBIT).replace("KAFKA", KAFKA) + "}");

        run.assertRefused(2, explanation.replace("FOLDER", folder.toString()));
        assertThat(run.err()).contains("relay.yaml:2: subscriptions.one").doesNotContain("hunter2");
    }

    @Test
    void mistakesAboutTenantsAreNamed() throws IOException {
        Invocation run = check("""
                require-tenant: true
                tenant-databases:
                  a: { password: hunter2 }
                  b: { url: "oracle://me:hunter2@127.0.0.1/b" }
                  " c": { url: "postgres://me:hunter2@127.0.0.1:1/c" }
                  d: { url: "${WAYBILL_URL}" }
                subscriptions:
                  one: { types: a, webhook: {%s} }
                """.formatted(HOOK));

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err()).doesNotContain("hunter2");
        assertThat(run.err().replace(folder + "/relay.yaml:", "").lines())
                .zipSatisfy(
                        List.of(
                                "1: require-tenant: It takes event types.",
                                "3: tenant-databases.a.url: It is missing.",
                                "4: tenant-databases.b.url: The URL must look like",
                                "5: tenant-databases. c: The tenant \" c\" is malformed.",
                                "6: tenant-databases.d: It is the same database as the node's own."),
                        (line, start) -> assertThat(line).startsWith(start));
    }

    @Test
    void aWrongItemOfAListHasItsOwnLine() throws IOException {
        Invocation run =
                check("subscriptions:\n  one:\n    webhook: {%s}\n    types:\n      - a\n      - b c".formatted(HOOK));

        run.assertRefused(2, "relay.yaml:6: subscriptions.one.types: ");
    }

    @Test
    void aValueThatNothingUsesNeedsNoVariable() throws IOException {
        Path file = Files.writeString(folder.resolve("relay.yaml"), """
                database: { url: "${UNSET}" }
                cdc: { enabled: false, password: "${UNSET}" }
                """);

        Invocation.of("relay", "--config", file.toString(), "--check", "--url", ENVIRONMENT.get("WAYBILL_URL"))
                .assertRefused(2, "relay.yaml:1: subscriptions: It is missing.");
    }

    @Test
    void aNameCannotSteerTheTerminal() throws IOException {
        Invocation run = check("subscriptions:\n  \"a\\e[2J\\u202e\\nb\": { types: a }");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.err().lines()).isNotEmpty().allMatch(line -> line.matches(".*relay\\.yaml:2: [ -~]+"));
    }

    @Test
    void aMissingFileOrDatabaseIsNamed() throws IOException {
        Invocation.of("relay", "--config", folder + "/none.yaml", "--check").assertRefused(2, "no such file");
        Path file = Files.writeString(
                folder.resolve("relay.yaml"), "subscriptions: {a: {types: a, webhook: {" + HOOK + "}}}");

        Invocation run = Invocation.of("relay", "--config", file.toString(), "--check", "--json");

        assertThat(run.status()).isEqualTo(2);
        assertThat(run.json().required("mistakes").get(0).asText()).contains("set WAYBILL_URL");
    }

    private Invocation check(String yaml) throws IOException {
        Path file = Files.writeString(folder.resolve("relay.yaml"), yaml);
        return Invocation.in(ENVIRONMENT, "relay", "--config", file.toString(), "--check");
    }
}
