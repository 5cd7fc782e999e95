package dev.waybill.crashtest.cluster;

import dev.waybill.crashtest.Plan;
import dev.waybill.crashtest.workload.NodeSettings;
import dev.waybill.testing.KafkaServer;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TcpProxy;
import java.io.IOException;
import java.util.Map;

/** A private broker, which all nodes reach through one proxy. */
public record Broker(String address, TcpProxy proxy, Runnable stop, Runnable start) {

    static Broker start(Plan.Transport transport) throws IOException {
        if (transport == Plan.Transport.KAFKA) {
            KafkaServer kafka = KafkaServer.shared();
            kafka.createTopic(NodeSettings.CHANNEL, NodeSettings.PARTITIONS, Map.of());
            return new Broker(kafka.proxiedServers(), kafka.proxy(), kafka::stop, kafka::start);
        }
        RabbitServer rabbit = RabbitServer.shared();
        TcpProxy proxy = new TcpProxy(rabbit.port());
        return new Broker(rabbit.uri(proxy.port()), proxy, rabbit::stop, rabbit::start);
    }
}
