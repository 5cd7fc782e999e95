package dev.waybill.spring.config;

import static dev.waybill.spring.config.Configured.SECRET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.argumentSet;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MistakesTest {

    private static final String RABBIT = "rabbitmq: {uri: 'amqp://localhost', exchange: e}";
    private static final String HOOK = "webhook: {url: 'https://localhost', secret: " + SECRET + "}";

    /** Wherever a value could be a secret, it is hunter2. */
    static Stream<Arguments> mistakes() {
        return Stream.of(
                node("pol-interval: 1s", "pol-interval: There is no such property. Did you mean poll-interval?"),
                node("subscription: {a: {types: x, lanes: 2}}", "subscription: There is no such property. Did you"),
                node("retry: {tries: 3}", "retry.tries: There is no such property. There are: attempts, first-delay,"),
                node("retry: 5", "retry: It takes no value of its own, only properties below it: attempts,"),
                node("schema: {name: a}", "schema: It takes a value, and has no properties below it."),
                node("database: {password: hunter2}", "database: Waybill uses the application's DataSource."),
                node("log-retention: 7", "log-retention: Give a duration in whole numbers with units"),
                node("poll-interval: hunter2", "poll-interval: Give a duration"),
                node("poll-interval: 1ms", "poll-interval: poll-interval "),
                node("max-connections: hunter2", "max-connections: Give a whole number."),
                node("max-connections: 99999999999", "max-connections: Give a whole number."),
                node("validate-only: hunter2", "validate-only: Give true or false."),
                node("require-tenant: true", "require-tenant: It takes event types."),
                node("retry: {first-delay: 2h}", "retry: max-delay "),
                node("keyring: hunter2", "keyring: Nothing is at that path."),
                node("keyring: '{hunter2'", "keyring: The keyring is not JSON."),
                node("schemas: ''", "schemas: It is empty."),
                node("schemas: 'classpath:nowhere'", "schemas: The class path's folder nowhere has no schema."),
                node("cdc: hunter2", "cdc: Give true or false."),
                node("cdc: {pasword: hunter2}", "cdc.pasword: There is no such property. Did you mean password?"),
                node("cdc: {url: 'jdbc:h2:mem:a;password=hunter2'}", "cdc.url: "),
                node("cdc: {password: 'hunter2${UNSET}'}", "cdc.password: No property or environment variable UNSET"),
                node("source: '${HOST:-a}'", "source: Spring writes a default as ${HOST:default}"),
                relay("", ": Give it one of webhook, endpoints, rabbitmq, kafka."),
                relay(RABBIT + ", " + HOOK, ": It has webhook and rabbitmq. Keep one of them."),
                relay(RABBIT + ", lease: 5s", ".lease: It is only for webhooks."),
                relay(RABBIT + ", lanes: 65", ".lanes: lanes "),
                relay(RABBIT + ", start-from: yesterday", ".start-from: Give beginning, now, or a time"),
                relay(RABBIT + ", formerly: a", ".formerly: "),
                relay(HOOK + ", lanes: 2", ".lanes: It is for brokers."),
                relay(HOOK + ", rate-limit: {calls: 2}", ".rate-limit.per: It is missing."),
                relay("webhook: {url: 'https://localhost'}", ".webhook.secret: It is missing."),
                relay("webhook: {url: 'https://localhost', secret: hunter2}", ".webhook.secret: "),
                relay("webhook: {url: 'https://localhost', secret: '${UNSET}'}", ".webhook.secret: No property or"),
                relay("webhook: {url: 'https://localhost', secret: ['${UNSET}']}", ".webhook.secret[0]: No property"),
                relay("webhook: {url: 'ftp://a:hunter2@localhost', secret: " + SECRET + "}", ".webhook.url: "),
                relay(HOOK.replace("}", ", headers: {Host: hunter2}}"), ".webhook.headers.Host: The header Host is"),
                relay("endpoints: {sealed-fields: hunter2}", ".endpoints.sealed-fields: Give "),
                relay("endpoints: {give-up-after: 3}", ".endpoints.give-up-after: Give a duration"),
                relay(HOOK + ", endpoints: {sealed-fields: open}", ": It has webhook and endpoints. Keep one"),
                tls("key-store: a.p12", ".key-store-password: It is missing."),
                tls("trust-store-password: hunter2", ".trust-store-password: It needs trust-store."),
                tls("ca-certificate: a, trust-store: b", ": It has ca-certificate and trust-store. Keep one"),
                tls("client-key: hunter2", ".client-key: It needs client-certificate."),
                tls("client-certificate: hunter2", ".client-certificate: Nothing is at that path."),
                tls("ca-certificate: 'classpath:ca.pem'", ".ca-certificate: Nothing of that name is on the class"),
                relay("rabbitmq: {exchange: e}", ".rabbitmq.uri: It is missing."),
                relay("rabbitmq: {uri: 'http://a:hunter2@localhost', exchange: e}", ".rabbitmq.uri: "),
                relay("rabbitmq: {uri: 'amqp://localhost'}", ".rabbitmq: Give it one of exchange, partitions."),
                relay(RABBIT.replace("}", ", queues: q}"), ".rabbitmq.queues: It is for inboxes."),
                relay("kafka: {topic: t}", ".kafka.servers: It is missing."),
                kafka("properties: {acks: 1}", ".properties.acks: The Kafka setting acks must be all"),
                kafka("properties: {security.protocl: SSL}", ".properties.security.protocl: Kafka has no such"),
                kafka("login: {mechanism: PLAIN, password: hunter2}", ".login.user: It is missing."),
                kafka(
                        "login: {mechanism: PLAIN, user: a, password: hunter2}, properties: {sasl.jaas.config: hunter2}",
                        ".login: It would replace"),
                inbox("id: {constant: a}", ".id.constant: The inbox a has a constant id"),
                inbox("key: {header: a, json: /a}", ".key: It has header and json. Keep one of them."),
                inbox("trust-tenant: true, tenant: {json: /a}", ".tenant: It stands in for trust-tenant."),
                inbox("tenant: {constant: " + "a".repeat(101) + "}", ".tenant.constant: The tenant "),
                inbox("key: {json: a}", ".key.json: The JSON pointer"),
                inbox("kafka: {servers: 'localhost:9092', topics: t}", ".kafka.group: It is missing."),
                inbox("rabbitmq: {uri: 'amqp://localhost'}", ".rabbitmq: Give it one of queues, partitions."),
                receiver("path: /a", ".webhook.sender: Say who signs"),
                receiver("path: /a, sender: paypal", ".webhook.sender: Give waybill or standard or svix"),
                receiver("path: '/a/*', sender: waybill", ".webhook.path: Give a plain path"),
                receiver("path: /a, sender: standard", ".type: This sender signs no event type"));
    }

    @ParameterizedTest
    @MethodSource("mistakes")
    void aMistakeIsNamedOnceAndWithoutItsValue(String yaml, String expected) {
        assertThat(Configured.under(yaml).mistakes())
                .singleElement()
                .asString()
                .startsWith("waybill." + expected)
                .doesNotContain("hunter2", SECRET);
    }

    @Test
    void allMistakesComeTogetherEachWithItsLine() {
        List<String> mistakes = Configured.under("""
                        drain-timeout: soon
                        max-conections: 3
                        max-payload-bytes: 0
                        """).mistakes();

        assertThat(mistakes)
                .satisfiesExactly(
                        first -> assertThat(first).contains("drain-timeout", "application.yaml] - 2:18"),
                        second -> assertThat(second).contains("max-conections", "application.yaml] - 3:19"),
                        third -> assertThat(third).contains("max-payload-bytes", "application.yaml] - 4:22"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rabbitmq | subscriptions.a.rabbitmq | subscriptions.a: {types: x, rabbitmq.uri: y}
            rabbitmq | inboxes.a.rabbitmq       | inboxes.a.rabbitmq.uri: y
            kafka    | subscriptions.a.kafka    | subscriptions.a: {types: x, kafka.topic: y}
            kafka    | inboxes.a.kafka          | inboxes.a.kafka.group: y
            webhook  | subscriptions.a.webhook  | subscriptions.a: {types: x, webhook.url: y}
            webhook  | inboxes.a.webhook        | inboxes.a.webhook.path: y
            schema   | schemas                  | schemas: y
            schema   | keyring                  | keyring: y
            cdc      | cdc                      | cdc: true
            """)
    void aMissingModuleIsNamed(String module, String property, String yaml) {
        assertThat(Configured.under(yaml).without("dev.waybill." + module).mistakes())
                .singleElement()
                .asString()
                .startsWith("waybill." + property + ": Add the dependency dev.waybill:waybill-" + module + ".");
    }

    private static Arguments node(String yaml, String expected) {
        return argumentSet(yaml, yaml, expected);
    }

    private static Arguments relay(String yaml, String expected) {
        return node("subscriptions.a: {types: x, " + yaml + "}", "subscriptions.a" + expected);
    }

    private static Arguments tls(String yaml, String expected) {
        return relay(HOOK.replace("}", ", tls: {" + yaml + "}}"), ".webhook.tls" + expected);
    }

    private static Arguments kafka(String yaml, String expected) {
        return relay("kafka: {servers: 'localhost:9092', topic: t, " + yaml + "}", ".kafka" + expected);
    }

    private static Arguments inbox(String yaml, String expected) {
        return node("inboxes.a: {" + yaml + "}", "inboxes.a" + expected);
    }

    private static Arguments receiver(String yaml, String expected) {
        return inbox("webhook: {secret: " + SECRET + ", " + yaml + "}", expected);
    }
}
