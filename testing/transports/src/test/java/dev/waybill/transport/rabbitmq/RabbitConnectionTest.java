package dev.waybill.transport.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.rabbitmq.Tls;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import dev.waybill.testing.Certificates;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RabbitConnectionTest extends RabbitRig {

    private final Certificates files = server.certificates();
    private final Tls anonymous = Tls.defaults().caCertificate(files.authority());
    private final Tls pem = anonymous.clientCertificate(files.clientCertificate(), files.clientKey());

    @Test
    void tlsWorksFromPemFilesAndFromStores() throws Exception {
        admin.declare(name);
        Tls stores = Tls.defaults()
                .trustStore(files.trustStore(), Certificates.PASSWORD)
                .keyStore(files.clientKeyStore(), Certificates.PASSWORD);

        for (Tls tls : List.of(pem, stores)) {
            assertReceipts(send(closeLater(secure("localhost").tls(tls).toExchange(name)), Sample.of("a")), CONFIRMED);
        }
        assertThat(admin.drainIds(name)).hasSize(2);
    }

    @Test
    void tlsFailsForAnUnknownAuthorityAnotherHostOrNoClientCertificate() {
        assertThatThrownBy(secure("localhost").toExchange("")::check).hasMessageContaining("certification path");
        assertThatThrownBy(secure("127.0.0.1").tls(pem).toExchange("")::check)
                .hasMessageContaining("subject alternative names");
        assertThatThrownBy(secure("localhost").tls(anonymous).toExchange("")::check)
                .isInstanceOf(IOException.class);
    }

    @Test
    void anUnusableTlsFileIsNamedAtTheCall() {
        assertThatThrownBy(() -> pem.caCertificate(Path.of("absent.pem")))
                .hasMessageContaining("absent.pem is missing");
        assertThatThrownBy(() -> pem.caCertificate(files.clientKey())).hasMessageContaining("no BEGIN CERTIFICATE");
        assertThatThrownBy(() -> pem.clientCertificate(files.clientCertificate(), files.authority()))
                .hasMessageContaining("no BEGIN PRIVATE KEY");
        assertThatThrownBy(() -> pem.keyStore(files.trustStore(), Certificates.PASSWORD))
                .hasMessageContaining("no private key");
        assertThatThrownBy(() -> pem.trustStore(files.trustStore(), "wrong-Pa55word"))
                .hasMessageContaining("password was incorrect")
                .hasMessageNotContaining("wrong-Pa55word");
    }

    @Test
    void anotherHostTakesOver() throws Exception {
        admin.declare(name);
        TcpProxy one = newProxy();
        TcpProxy two = newProxy();
        Destination destination = closeLater(RabbitMq.at(server.uri(one.port()) + ",127.0.0.1:" + two.port() + "/%2F")
                .toExchange(name));

        one.refuse();
        assertReceipts(send(destination, Sample.of("a")), CONFIRMED);
        one.restore();
        two.refuse();

        Wait.untilAsserted(() -> assertReceipts(send(destination, Sample.of("b")), CONFIRMED));
        assertThat(admin.drainIds(name)).containsExactly("a", "b");
    }

    @Test
    void credentialsAreDecodedFromTheUriOrGivenBesideIt() throws Exception {
        RabbitMq.at(server.uri().replace("-", "%2D")).toExchange("").check();
        RabbitMq wrong = RabbitMq.at("amqp://nobody:wrong@127.0.0.1:" + server.port());

        assertThatThrownBy(wrong.toExchange("")::check).hasMessageContaining("ACCESS_REFUSED");
        wrong.user(RabbitServer.USER)
                .password(RabbitServer.PASSWORD)
                .toExchange("")
                .check();
        assertThatThrownBy(RabbitMq.at(server.uri() + "/absent").toExchange("")::check)
                .hasMessageContaining("vhost absent not found");
    }

    @Test
    void closingLeavesNoThreadAtWork() throws Exception {
        admin.declare(name);
        for (int round = 0; round < 10; round++) {
            try (Destination destination = broker.toExchange(name);
                    Source source = broker.fromQueues(name)) {
                source.start(messages -> List.of());
                assertReceipts(send(destination, Sample.of("a")), CONFIRMED);
            }
        }

        Wait.untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .extracting(Thread::getName)
                .noneMatch(thread -> thread.startsWith("waybill-rabbitmq-") && !thread.endsWith("closer")));
        Wait.until(() -> admin.channel().consumerCount(name) == 0);
    }

    private RabbitMq secure(String host) {
        return RabbitMq.at("amqps://" + host + ":" + server.tlsPort())
                .user(RabbitServer.USER)
                .password(RabbitServer.PASSWORD);
    }
}
