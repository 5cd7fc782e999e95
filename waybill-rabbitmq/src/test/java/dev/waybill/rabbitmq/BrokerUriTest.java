package dev.waybill.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.testing.ParserCheck;
import org.junit.jupiter.api.Test;

class BrokerUriTest {

    @Test
    void aDamagedUriIsReadOrRefusedWithoutItsPassword() throws Exception {
        ParserCheck.refusingWith(
                        IllegalArgumentException.class,
                        text -> assertThat(BrokerUri.parse(text).hosts())
                                .isNotEmpty()
                                .allMatch(host -> host.getPort() > 0))
                .hiding("hunter2")
                .survivesDamageTo("amqps://me:hunter2%40@a,b,c,[::1]:5671/v%2Fhost", "amqp://localhost");
    }
}
