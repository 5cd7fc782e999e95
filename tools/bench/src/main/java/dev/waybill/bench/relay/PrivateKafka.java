package dev.waybill.bench.relay;

import dev.waybill.bench.worker.Reply;
import dev.waybill.testing.KafkaServer;
import java.io.IOException;
import java.io.OutputStream;

/** A Kafka broker in a JVM of its own, so that it shares no heap with the relay. It prints its address. */
public final class PrivateKafka {

    private PrivateKafka() {}

    public static void main(String[] arguments) throws IOException {
        System.out.println(Reply.MARK + KafkaServer.shared().servers());
        System.in.transferTo(OutputStream.nullOutputStream());
        System.exit(0);
    }
}
