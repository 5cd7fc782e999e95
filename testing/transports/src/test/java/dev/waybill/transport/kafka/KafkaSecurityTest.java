package dev.waybill.transport.kafka;

import static dev.waybill.testing.KafkaServer.PASSWORD;
import static dev.waybill.testing.KafkaServer.USER;
import static dev.waybill.transport.kafka.Outgoing.gist;
import static dev.waybill.transport.kafka.Outgoing.send;
import static dev.waybill.transport.kafka.Topic.SERVER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.Inbox;
import dev.waybill.Waybill;
import dev.waybill.kafka.Kafka;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.spi.Source;
import dev.waybill.testing.LogCapture;
import dev.waybill.testing.SelfSigned;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Rig;
import java.util.List;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;

class KafkaSecurityTest extends Rig {

    static Kafka overTls() {
        return Kafka.at(SERVER.secureServers())
                .set("ssl.truststore.type", "PEM")
                .set(
                        "ssl.truststore.location",
                        SelfSigned.shared().certificate().toString());
    }

    static void allow(AclOperation operation, ResourceType type, String name) throws Exception {
        AclBinding acl = new AclBinding(
                new ResourcePattern(type, name, PatternType.LITERAL),
                new AccessControlEntry("User:" + USER, "*", operation, AclPermissionType.ALLOW));
        SERVER.admin().createAcls(List.of(acl)).all().get();
        Wait.until(() ->
                !SERVER.admin().describeAcls(acl.toFilter()).values().get().isEmpty());
    }

    @Test
    void aTopicThatTheUserMayNotWriteIsRefusedAlone() throws Exception {
        Topic allowed = Topic.create(1);
        Topic readOnly = Topic.create(1);
        Topic hidden = Topic.create(1);
        allow(AclOperation.WRITE, ResourceType.TOPIC, allowed.name());
        allow(AclOperation.READ, ResourceType.TOPIC, readOnly.name());
        Destination destination =
                closeLater(overTls().login("PLAIN", USER, PASSWORD).destination("{type}"));

        List<Receipt> receipts = send(
                destination,
                Outgoing.of("1", hidden.name()),
                Outgoing.of("2", readOnly.name()),
                Outgoing.of("3", allowed.name()));

        assertThat(receipts.subList(0, 2))
                .allSatisfy(receipt ->
                        assertThat(gist(receipt)).startsWith("refused: ").contains("TopicAuthorization"));
        assertThat(allowed.ids()).containsExactly("3");

        allow(AclOperation.WRITE, ResourceType.TOPIC, hidden.name());
        assertThat(send(destination, Outgoing.of("1", hidden.name()))).containsOnly(Receipt.CONFIRMED);
    }

    @Test
    void anInboxThatLogsInWithScramWaitsForTheRightToItsGroup() throws Exception {
        Topic topic = Topic.create(1);
        ScramCredentialInfo scram = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_512, 4096);
        SERVER.admin()
                .alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(USER, scram, PASSWORD)))
                .all()
                .get();
        allow(AclOperation.READ, ResourceType.TOPIC, topic.name());
        send(closeLater(Kafka.at(SERVER.servers()).destination("{type}")), Outgoing.of("1", topic.name()));
        Receiver receiver = new Receiver(newDatabase());

        try (LogCapture log = new LogCapture()) {
            Source source = overTls().login("SCRAM-SHA-512", USER, PASSWORD).source(topic.name(), topic.name());
            assertThatThrownBy(source::check).hasMessageContaining("no access to the group " + topic.name());
            Waybill node = start(receiver.node(Inbox.named("in").from(source)));
            Wait.until(() -> node.health().problems().toString().contains("GroupAuthorization"));

            allow(AclOperation.READ, ResourceType.GROUP, topic.name());

            assertThat(receiver.awaitApplied(1)).hasSize(1);
            Wait.until(() -> node.health().healthy());
            assertThat(log.text() + source).contains("sasl.jaas.config").doesNotContain("s3cr3t");
        }
    }

    @Test
    void aWrongPasswordIsAnOutageThatNamesItself() {
        Destination destination =
                closeLater(overTls().login("PLAIN", USER, "wrong").destination("any"));

        assertThat(gist(send(destination, Outgoing.of("1", "any")).get(0)))
                .startsWith("unconfirmed: ")
                .contains("Authentication failed");
        assertThatThrownBy(destination::check).hasMessageContaining("Authentication failed");
    }

    @Test
    void aBrokerWithAnUnknownCertificateIsNotTrusted() {
        Kafka kafka = Kafka.at(SERVER.secureServers()).login("PLAIN", USER, PASSWORD);

        assertThatThrownBy(closeLater(kafka.destination("any"))::check).hasMessageContaining("SSL handshake failed");
    }

    @Test
    void aMalformedJaasEntryIsNotQuoted() {
        Kafka kafka = overTls()
                .login("PLAIN", USER, PASSWORD)
                .set(
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required password=\"a\"hunter2\";");

        try (LogCapture log = new LogCapture()) {
            Destination destination = closeLater(kafka.destination("any"));
            Source source = closeLater(kafka.source("any", "any"));
            source.start(messages -> List.of());
            Wait.until(() -> source.problems().size() == 2);
            List<String> shown = List.of(
                    gist(send(destination, Outgoing.of("1", "any")).get(0)),
                    Throwables.getStackTrace(catchThrowable(destination::check)),
                    source.problems().toString(),
                    log.text());

            assertThat(shown)
                    .allSatisfy(text -> assertThat(text)
                            .contains("a malformed sasl.jaas.config")
                            .doesNotContain("hunter2"));
        }
    }
}
