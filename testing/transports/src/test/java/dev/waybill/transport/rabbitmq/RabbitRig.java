package dev.waybill.transport.rabbitmq;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP.BasicProperties;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.rabbitmq.RabbitSource;
import dev.waybill.spi.Destination;
import dev.waybill.spi.Receipt;
import dev.waybill.spi.Source;
import dev.waybill.testing.RabbitServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import dev.waybill.transport.Rig;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;

/** The broker, a name that no other test uses, and short ways to send. */
abstract class RabbitRig extends Rig {

    static final String CONFIRMED = "confirmed";

    final RabbitServer server = RabbitServer.shared();
    final RabbitMq broker = RabbitMq.at(server.uri());
    final String name = Admin.newName();
    Admin admin;

    @BeforeEach
    final void connect() throws Exception {
        admin = closeLater(new Admin());
    }

    final TcpProxy newProxy() throws IOException {
        return closeLater(new TcpProxy(server.port()));
    }

    /** Each receipt as a line of text. */
    static List<String> send(Destination destination, Duration deadline, List<Sample> events) {
        return destination.send(List.copyOf(events), deadline).stream()
                .map(RabbitRig::describe)
                .toList();
    }

    static List<String> send(Destination destination, Sample... events) {
        return send(destination, Wait.DEADLINE, List.of(events));
    }

    static List<Sample> samples(int count) {
        return ids(0, count).stream().map(Sample::of).toList();
    }

    static List<String> ids(int from, int to) {
        return IntStream.range(from, to).mapToObj(String::valueOf).toList();
    }

    /** One pattern for each receipt, which must be found in it. */
    static void assertReceipts(List<String> receipts, String... patterns) {
        assertThat(receipts).hasSameSizeAs(patterns);
        for (int i = 0; i < patterns.length; i++) {
            assertThat(receipts.get(i)).as("receipt %d", i).containsPattern("^" + patterns[i]);
        }
    }

    /** An inbox for the messages of {@link #enqueue}, which all have one key. */
    static Inbox inbox(Source source) {
        return Inbox.named("in")
                .from(source)
                .id(Field.header(RabbitSource.MESSAGE_ID))
                .type(Field.constant("test.plain"))
                .key(Field.constant("k"));
    }

    final void enqueue(String queue, List<String> ids) throws Exception {
        for (String id : ids) {
            admin.publish("", queue, new BasicProperties.Builder().messageId(id), new byte[1]);
        }
    }

    private static String describe(Receipt receipt) {
        if (receipt instanceof Receipt.Refused refused) {
            return (refused.permanent() ? "refused for good: " : "refused for now: ")
                    + refused.cause().getMessage();
        }
        return receipt instanceof Receipt.Unconfirmed unconfirmed
                ? "unconfirmed: " + unconfirmed.cause().getMessage()
                : CONFIRMED;
    }
}
