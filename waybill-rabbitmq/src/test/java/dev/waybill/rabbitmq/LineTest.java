package dev.waybill.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.SocketConfigurator;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class LineTest {
    /** One more layer for each try would overflow the stack in a long outage. */
    @Test
    void triesThatFailLeaveTheFactoryAsItWas() {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setSocketConfigurator(socket -> {
            throw new IOException("not connecting");
        });
        try (Line line = new Line(factory, List.of(), "test")) {
            SocketConfigurator before = factory.getSocketConfigurator();
            assertThatThrownBy(line::newChannel).hasMessage("not connecting");

            assertThat(factory.getSocketConfigurator()).isSameAs(before);
        }
    }
}
