package dev.waybill.transport.rabbitmq;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Delivery;
import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Subscriber;
import dev.waybill.rabbitmq.RabbitDestination;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.spi.Source;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.transport.FarSide;
import dev.waybill.transport.TransportContract;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;

class RabbitContractTest extends TransportContract {

    @Override
    protected FarSide newFarSide() throws IOException, TimeoutException {
        return new QuorumQueue();
    }

    private static final class QuorumQueue implements FarSide {
        private final RabbitServer server = RabbitServer.shared();
        private final TcpProxy proxy = new TcpProxy(server.port());
        private final RabbitMq broker = RabbitMq.at(server.uri(proxy.port()));
        private final Admin admin = new Admin();
        private final String name = Admin.newName();
        private final List<Delivery> deliveries = new CopyOnWriteArrayList<>();
        private boolean reading;

        QuorumQueue() throws IOException, TimeoutException {
            admin.declare(name, "#", Admin.QUORUM);
        }

        @Override
        public Subscriber<?> sender(String relay, String types) {
            return Relay.named(relay).types(types).to(broker.toExchange(name));
        }

        @Override
        public Source source() {
            return broker.fromQueues(name);
        }

        @Override
        public List<Arrival> arrivals() throws IOException {
            if (!reading) {
                reading = true;
                admin.channel().basicConsume(name, true, (tag, delivery) -> deliveries.add(delivery), tag -> {});
            }
            return deliveries.stream().map(SdkReader::read).toList();
        }

        @Override
        public void sendPlain(Map<String, String> headers, byte[] body) throws Exception {
            admin.publish(name, "plain", new BasicProperties.Builder().headers(Map.copyOf(headers)), body);
        }

        @Override
        public NewEvent unacceptable(String type) {
            return NewEvent.bytes(type, "application/octet-stream", new byte[RabbitServer.MAX_MESSAGE_BYTES + 1]);
        }

        @Override
        public void goDown() {
            proxy.refuse();
        }

        @Override
        public void comeBack() {
            proxy.restore();
        }

        @Override
        public Stranger stranger(String relay, String types) {
            String secret = "wrong-Pa55word";
            RabbitMq stranger = RabbitMq.at(server.uri().replace(RabbitServer.PASSWORD, secret));
            RabbitDestination destination = stranger.toExchange(name);
            return new Stranger(
                    Relay.named(relay).types(types).to(destination),
                    secret,
                    List.of(stranger, destination, stranger.fromQueues(name)));
        }

        @Override
        public void close() throws IOException {
            try (proxy;
                    admin) {
                admin.channel().queueDelete(name);
            }
        }
    }
}
