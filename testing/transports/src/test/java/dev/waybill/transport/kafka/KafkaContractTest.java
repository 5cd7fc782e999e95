package dev.waybill.transport.kafka;

import static dev.waybill.transport.kafka.Topic.SERVER;

import dev.waybill.NewEvent;
import dev.waybill.Relay;
import dev.waybill.Subscriber;
import dev.waybill.kafka.Kafka;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Source;
import dev.waybill.testing.KafkaServer;
import dev.waybill.transport.FarSide;
import dev.waybill.transport.TransportContract;
import io.cloudevents.kafka.KafkaMessageFactory;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;

class KafkaContractTest extends TransportContract {

    @Override
    protected FarSide newFarSide() {
        return new OneTopic(Topic.create(3));
    }

    private record OneTopic(Topic topic) implements FarSide {

        @Override
        public Subscriber<?> sender(String name, String types) {
            return Relay.named(name)
                    .types(types)
                    .to(Kafka.at(SERVER.proxiedServers()).destination(topic.name()));
        }

        @Override
        public Source source() {
            return Kafka.at(SERVER.proxiedServers())
                    .set("fetch.max.wait.ms", "50")
                    .source(topic.name(), topic.name());
        }

        @Override
        public List<Arrival> arrivals() {
            return topic.records().stream().map(OneTopic::read).toList();
        }

        @Override
        public void sendPlain(Map<String, String> headers, byte[] body) throws Exception {
            topic.write(0, null, headers, body);
        }

        @Override
        public NewEvent unacceptable(String type) {
            return NewEvent.bytes(type, "application/octet-stream", new byte[2 << 20]);
        }

        @Override
        public void goDown() {
            SERVER.proxy().refuse();
        }

        @Override
        public void comeBack() {
            SERVER.proxy().restore();
        }

        @Override
        public Stranger stranger(String name, String types) {
            String password = "not-the-Pa55word";
            Kafka kafka = KafkaSecurityTest.overTls().login("PLAIN", KafkaServer.USER, password);
            Destination destination = kafka.destination(topic.name());
            return new Stranger(Relay.named(name).types(types).to(destination), password, List.of(kafka, destination));
        }

        @Override
        public void close() {
            comeBack();
        }

        private static Arrival read(ConsumerRecord<byte[], byte[]> record) {
            Map<String, String> headers = new HashMap<>();
            record.headers().forEach(header -> headers.put(header.key(), Topic.header(record, header.key())));
            return new Arrival(KafkaMessageFactory.createReader(record).toEvent(), headers);
        }
    }
}
