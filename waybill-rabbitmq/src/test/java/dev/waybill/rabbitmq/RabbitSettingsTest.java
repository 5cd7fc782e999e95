package dev.waybill.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.rabbitmq.client.ConnectionFactory;
import java.time.Duration;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects. */
class RabbitSettingsTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            amqp://rabbit_1                   | amqp://rabbit_1:5672
            AMQPS://u:s3cret@one, two:1/      | amqps://one:5671,two:1
            amqp://u:s3:cret@[::1]:5673/a%2Fb | amqp://[::1]:5673/a/b
            amqp://u@one/a+b                  | amqp://one:5672/a+b
            """)
    void aUriIsShownWithoutItsCredentials(String uri, String shown) {
        assertThat(RabbitMq.at(uri)).hasToString("RabbitMQ at " + shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://u:s3cret@host",
                "u:s3cret@host",
                "amqp://u:s3cret",
                "amqp://u:s3cret@",
                "amqp://u:s3cret@host,",
                "amqp://u:s3cret@host:99999",
                "amqp://u:s3cret@x@host",
                "amqp://u:s3cret/x@host",
                "amqp://u:s3cret#x@host",
                "amqp://u:s3cret%@host",
                "amqp://u:s3cret@host/a/b",
                "amqp://u:s3cret@host?verify=none"
            })
    void aMalformedUriIsRefusedWithoutQuotingIt(String uri) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RabbitMq.at(uri))
                .withMessageContaining("RabbitMQ URI")
                .withMessageNotContaining("s3cret")
                .withNoCause();
    }

    @Test
    void aBadSettingIsRefusedAtItsCall() {
        RabbitMq broker = RabbitMq.at("amqp://localhost");

        assertRefused(() -> broker.tls(Tls.defaults()), "amqps://");
        assertRefused(() -> RabbitMq.using(new ConnectionFactory()).tls(Tls.defaults()), "its own TLS");
        assertRefused(() -> broker.password(null), "password is null");
        assertRefused(() -> broker.heartbeat(Duration.ofMillis(10)), "heartbeat");
        assertRefused(() -> broker.toExchange("{typ}"), "{type}");
        assertRefused(() -> broker.toExchange("x".repeat(256)), "256 bytes");
        assertRefused(() -> broker.toPartitions("orders", 0), "number of partitions");
        assertRefused(() -> broker.toPartitions("{module}", 2), "no template");
        assertRefused(() -> broker.toPartitions("orders", 2).routingKey("{type}"), "Remove the routing key");
        assertRefused(() -> broker.fromQueues(), "no queue");
        assertRefused(() -> broker.fromQueues("q").prefetch(0), "prefetch");
    }

    private static void assertRefused(ThrowingCallable call, String gist) {
        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining(gist);
    }
}
