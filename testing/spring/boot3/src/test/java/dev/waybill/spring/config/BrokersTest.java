package dev.waybill.spring.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.Certificates;
import dev.waybill.testing.KafkaServer;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.SelfSigned;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

/**
 * A relay and an inbox from properties alone, over TLS. Brokers are slow to start, so it runs on one Boot only: the
 * older, whose dependency management gives an application the oldest clients.
 */
class BrokersTest {

    @Test
    void anEventGoesRoundThroughRabbitMq() {
        RabbitServer rabbit = RabbitServer.shared();
        Certificates certificates = rabbit.certificates();
        Map<String, Object> both = Map.of(
                "uri",
                "amqps://localhost:" + rabbit.tlsPort(),
                "user",
                RabbitServer.USER,
                "password",
                RabbitServer.PASSWORD,
                "heartbeat",
                "30s",
                "tls.trust-store",
                certificates.trustStore(),
                "tls.trust-store-password",
                Certificates.PASSWORD,
                "tls.client-certificate",
                certificates.clientCertificate(),
                "tls.client-key",
                certificates.clientKey(),
                "partitions.name",
                "invoices",
                "partitions.count",
                2);

        goesRound("rabbitmq", both, Map.of(), Map.of("prefetch", 5));
    }

    @Test
    void anEventGoesRoundThroughKafka() throws Exception {
        KafkaServer kafka = KafkaServer.shared();
        String topic = kafka.newTopic(1);
        kafka.admin()
                .createAcls(List.of(allowed(ResourceType.TOPIC, topic), allowed(ResourceType.GROUP, "books")))
                .all()
                .get();
        Map<String, Object> both = Map.of(
                "servers",
                kafka.secureServers(),
                "login.mechanism",
                "PLAIN",
                "login.user",
                KafkaServer.USER,
                "login.password",
                KafkaServer.PASSWORD,
                "properties.ssl.truststore.type",
                "PEM",
                "properties.ssl.truststore.location",
                SelfSigned.shared().certificate().toUri());

        goesRound("kafka", both, Map.of("topic", topic), Map.of("group", "books", "topics", topic));
    }

    private static void goesRound(
            String broker, Map<String, Object> both, Map<String, Object> sending, Map<String, Object> reading) {
        List<String> received = new CopyOnWriteArrayList<>();
        WaybillCustomizer books = builder -> builder.listener(
                "books",
                "booking.*",
                (event, tx) -> received.add(event.key() + " " + new String(event.payload(), UTF_8)));
        String out = "--waybill.subscriptions.out." + broker + ".";
        String in = "--waybill.inboxes.in." + broker + ".";
        String[] arguments = Stream.of(below(out, both), below(out, sending), below(in, both), below(in, reading))
                .flatMap(Function.identity())
                .toArray(String[]::new);
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                var app = App.on(database)
                        .properties(
                                "waybill.subscriptions.out.types=invoice.*",
                                "waybill.inboxes.in.source.constant=urn:other",
                                "waybill.inboxes.in.type.constant=booking.wanted")
                        .bean(WaybillCustomizer.class, books)
                        .run(arguments)) {
            app.getBean(Waybill.class)
                    .inTransaction(tx ->
                            tx.publish(NewEvent.json("invoice.paid", "10.50").withKey("4711")));

            Wait.untilAsserted(() -> assertThat(received).containsExactly("4711 10.50"));
        }
    }

    private static AclBinding allowed(ResourceType type, String name) {
        return new AclBinding(
                new ResourcePattern(type, name, PatternType.LITERAL),
                new AccessControlEntry("User:" + KafkaServer.USER, "*", AclOperation.ALL, AclPermissionType.ALLOW));
    }

    private static Stream<String> below(String prefix, Map<String, Object> properties) {
        return properties.entrySet().stream().map(property -> prefix + property.getKey() + "=" + property.getValue());
    }
}
