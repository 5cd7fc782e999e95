package dev.waybill.transport.kafka;

import static dev.waybill.transport.kafka.Topic.SERVER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.standardwebhooks.Webhook;
import dev.waybill.Event;
import dev.waybill.Inbox;
import dev.waybill.Inbox.Field;
import dev.waybill.IncomingMessage;
import dev.waybill.Intake;
import dev.waybill.Intake.Outcome;
import dev.waybill.Waybill;
import dev.waybill.kafka.Kafka;
import dev.waybill.transport.Receiver;
import dev.waybill.transport.Rig;
import dev.waybill.webhook.WebhookVerifier;
import io.cloudevents.CloudEvent;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.cloudevents.http.HttpMessageFactory;
import io.cloudevents.jackson.JsonFormat;
import io.cloudevents.kafka.KafkaMessageFactory;
import java.net.URI;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

/** What the official SDK writes, in each mode, for Kafka and for HTTP. */
class SdkMessagesTest extends Rig {

    private static final String SECRET = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw";
    private static final String SOURCE = "https://shop.example/Billing%20Service";
    private static final byte[] DATA = "{\"total\":10.50}".getBytes(UTF_8);
    private static final JsonFormat JSON = new JsonFormat();

    private final Receiver receiver = new Receiver(newDatabase());

    @Test
    void anEventHasOneIdentityInEveryModeAndTransport() throws Exception {
        Topic topic = Topic.create(1);
        ProducerRecord<byte[], byte[]> binary = KafkaMessageFactory.createWriter(topic.name(), "k".getBytes(UTF_8))
                .writeBinary(bySdk("1"));
        topic.write(binary);
        topic.write(KafkaMessageFactory.createWriter(topic.name(), "k".getBytes(UTF_8))
                .writeStructured(bySdk("2"), JSON));
        Intake intake = start(receiver.node(
                        Inbox.named("in").from(Kafka.at(SERVER.servers()).source(topic.name(), topic.name()))))
                .intake("in");
        receiver.awaitApplied(2);

        assertThat(intake.accept(overHttp(bySdk("1"), true))).isEqualTo(Outcome.DUPLICATE);
        assertThat(intake.accept(overHttp(bySdk("2"), false))).isEqualTo(Outcome.DUPLICATE);
        assertThat(intake.accept(overHttp(bySdk("3"), false))).isEqualTo(Outcome.STORED);
        String batch = Stream.of("3", "4")
                .map(id -> new String(JSON.serialize(bySdk(id)), UTF_8))
                .collect(joining(",", "[", "]"));
        assertThat(intake.accept(IncomingMessage.of(
                        Map.of(), Map.of(), "application/cloudevents-batch+json", batch.getBytes(UTF_8))))
                .isEqualTo(Outcome.STORED);

        assertThat(receiver.awaitApplied(4))
                .extracting(Event::id, Event::source, Event::contentType, Event::payload)
                .containsExactlyElementsOf(Stream.of("1", "2", "3", "4")
                        .map(id -> tuple(id, SOURCE, "text/json", DATA))
                        .toList());
    }

    @Test
    void aSignedStructuredEventIsReadAndAnotherContentTypeMakesNoSecondEventOfIt() throws Exception {
        Waybill node = start(
                receiver.node(Inbox.named("in")).inbox(Inbox.named("mapped").type(Field.json("/type"))));
        WebhookVerifier verifier = WebhookVerifier.standard(SECRET);
        byte[] body = JSON.serialize(bySdk("1"));
        long now = Instant.now().getEpochSecond();
        Map<String, String> headers = new HashMap<>(Map.of("webhook-id", "msg_1", "webhook-timestamp", "" + now));
        headers.put("webhook-signature", new Webhook(SECRET).sign("msg_1", now, new String(body, UTF_8)));

        for (String inbox : new String[] {"in", "mapped"}) {
            for (String contentType : new String[] {JsonFormat.CONTENT_TYPE, "application/json"}) {
                headers.put("Content-Type", contentType);
                verifier.receive(headers, body, node.intake(inbox));
            }
        }

        assertThat(receiver.awaitApplied(2))
                .extracting(Event::id, Event::source, Event::payload)
                .containsExactlyInAnyOrder(tuple("1", SOURCE, DATA), tuple("msg_1", "/inbox/mapped", body));
        assertThat(receiver.setAside()).isEqualTo(1);
    }

    private static CloudEvent bySdk(String id) {
        return CloudEventBuilder.v1()
                .withId(id)
                .withSource(URI.create(SOURCE))
                .withType("sdk.sent")
                .withExtension("partitionkey", "k")
                .withData("text/json", DATA)
                .build();
    }

    private static IncomingMessage overHttp(CloudEvent event, boolean structured) {
        Map<String, String> headers = new HashMap<>();
        AtomicReference<byte[]> body = new AtomicReference<>();
        var writer = HttpMessageFactory.createWriter(headers::put, body::set);
        if (structured) {
            writer.writeStructured(event, JSON);
        } else {
            writer.writeBinary(event);
        }
        return IncomingMessage.of(Map.of(), headers, null, body.get());
    }
}
