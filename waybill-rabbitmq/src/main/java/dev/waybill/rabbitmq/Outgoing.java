package dev.waybill.rabbitmq;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Return;
import dev.waybill.Event;
import dev.waybill.spi.CloudEvents;
import dev.waybill.spi.Receipt;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

/**
 * An event as an AMQP message.
 *
 * @param receipt completed by whoever first knows what became of it
 */
@SuppressWarnings("ArrayRecordComponent") // The payload is neither copied nor compared.
record Outgoing(
        String exchange,
        String routingKey,
        BasicProperties properties,
        byte[] body,
        CompletableFuture<Receipt> receipt) {

    /** Of the two that the AMQP binding allows, this is the one that Spring Cloud Function reads. */
    private static final String PREFIX = "cloudEvents:";

    private static final List<String> SCOPE_OF_ID = List.of("source", "tenantid", "sendertenantid");

    static final int PERSISTENT = 2;

    /** Throws {@link IllegalArgumentException} if AMQP cannot carry the event. */
    static Outgoing of(Event<byte[]> event, Routing routing) {
        Map<String, Object> headers = new LinkedHashMap<>(CloudEvents.headers(event));
        for (String reserved : List.of("CC", "BCC")) {
            if (headers.containsKey(reserved)) {
                throw new IllegalArgumentException(
                        "RabbitMQ takes the header " + reserved + " for a list of routing keys. Use another name.");
            }
        }
        CloudEvents.attributes(event)
                .forEach((name, value) -> headers.put(Checks.shortString("name of a header", PREFIX + name), value));
        BasicProperties properties = new BasicProperties.Builder()
                .deliveryMode(PERSISTENT)
                .messageId(event.id())
                .type(event.type())
                .contentType(event.contentType())
                .headers(headers)
                .build();
        return new Outgoing(
                routing.exchangeOf(event),
                routing.routingKeyOf(event),
                properties,
                event.payload(),
                new CompletableFuture<>());
    }

    /** A return has no sequence number, and an id is unique only within its source and its tenant. */
    boolean is(Return returned) {
        BasicProperties theirs = returned.getProperties();
        return Objects.equals(properties.getMessageId(), theirs.getMessageId())
                && exchange.equals(returned.getExchange())
                && routingKey.equals(returned.getRoutingKey())
                && scopeOfId(properties).equals(scopeOfId(theirs));
    }

    boolean isSettled() {
        return receipt.isDone();
    }

    void refuse(String reason, boolean permanent) {
        receipt.complete(new Receipt.Refused(new IOException(reason), permanent));
    }

    String address() {
        return "the exchange \"" + exchange + "\" with the routing key \"" + routingKey + "\"";
    }

    private static List<String> scopeOfId(BasicProperties properties) {
        return SCOPE_OF_ID.stream()
                .map(name -> Objects.toString(properties.getHeaders().get(PREFIX + name), ""))
                .toList();
    }
}
