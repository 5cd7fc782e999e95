package dev.waybill.transport.kafka;

import static dev.waybill.transport.kafka.Topic.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.WaybillBuilder;
import dev.waybill.kafka.Kafka;
import dev.waybill.kafka.KafkaSource;
import dev.waybill.testing.KafkaServer;
import dev.waybill.testing.SelfSigned;
import dev.waybill.transport.Manual;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Rig;
import java.io.IOException;
import java.util.Map;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

/** Runs the manual's examples. */
class KafkaManualTest extends Rig {

    @Test
    void theExamplesAreTheOnesPrinted() throws IOException {
        Manual.assertExamplesAreIn("docs/brokers/kafka.md", getClass());
    }

    @Test
    void oneServiceRelaysAndAnotherReads() throws Exception {
        Topic.create("events.invoice", Map.of());
        Topic orders = Topic.create("orders", Map.of());
        KafkaSecurityTest.allow(AclOperation.WRITE, ResourceType.TOPIC, "events.invoice");
        KafkaSecurityTest.allow(AclOperation.READ, ResourceType.TOPIC, "events.invoice");
        KafkaSecurityTest.allow(AclOperation.READ, ResourceType.TOPIC, "orders");
        KafkaSecurityTest.allow(AclOperation.READ, ResourceType.GROUP, "ledger");
        KafkaSecurityTest.allow(AclOperation.READ, ResourceType.GROUP, "ledger-orders");
        String servers = SERVER.secureServers();
        String password = KafkaServer.PASSWORD;
        String caFile = SelfSigned.shared().certificate().toString();

        Kafka kafka = Kafka.at(servers)
                .login("PLAIN", "shop", password)
                .set("ssl.truststore.type", "PEM")
                .set("ssl.truststore.location", caFile);

        WaybillBuilder builder = node(newDatabase());
        builder.relay(Relay.named("to-kafka").types("invoice.*").to(kafka.destination("events.{module}")));
        publish(start(builder), NewEvent.json("invoice.paid", "{}").withId("1").withKey("4711"));
        orders.write(0, "o-1".getBytes(UTF_8), Map.of(), "{}".getBytes(UTF_8));

        Receiver receiver = new Receiver(newDatabase());
        builder = receiver.node(Inbox.named("unused"));
        builder.inbox(Inbox.named("invoices").from(kafka.source("ledger", "events.invoice")));
        builder.inbox(Inbox.named("orders")
                .from(kafka.source("ledger-orders", "orders").skipTombstones())
                .id(Field.header(KafkaSource.POSITION))
                .key(Field.header(KafkaSource.KEY))
                .type(Field.constant("order.changed")));
        start(builder);

        assertThat(receiver.awaitApplied(2))
                .extracting(Event::id, Event::type, Event::key)
                .containsExactlyInAnyOrder(
                        tuple("1", "invoice.paid", "4711"), tuple("orders/0/0", "order.changed", "o-1"));
    }
}
