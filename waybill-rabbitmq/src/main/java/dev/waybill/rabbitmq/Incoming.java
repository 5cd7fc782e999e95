package dev.waybill.rabbitmq;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.AMQP.BasicProperties;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.LongString;
import dev.waybill.IncomingMessage;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Base64;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an AMQP message for an inbox. */
final class Incoming {

    private static final Pattern ATTRIBUTE = Pattern.compile("(?i)(?:cloudEvents[:_]|ce[-_])(.+)");

    /** They describe this delivery, and not the event. */
    private static final Set<String> BOOKKEEPING = Set.of("x-delivery-count", "x-acquired-count");

    private Incoming() {}

    static IncomingMessage read(Delivery delivery) {
        BasicProperties properties = delivery.getProperties();
        Map<String, String> attributes = new LinkedHashMap<>();
        Map<String, String> headers = new LinkedHashMap<>();
        Map<String, Object> table = properties.getHeaders() == null ? Map.of() : properties.getHeaders();
        table.forEach((name, value) -> {
            Matcher attribute = ATTRIBUTE.matcher(name);
            if (value != null && attribute.matches()) {
                attributes.put(attribute.group(1).toLowerCase(Locale.ROOT), text(value));
            } else if (value != null && !BOOKKEEPING.contains(name)) {
                headers.put(name, text(value));
            }
        });
        if (!attributes.containsKey("specversion")) {
            add(headers, RabbitSource.MESSAGE_ID, properties.getMessageId());
            add(headers, RabbitSource.CORRELATION_ID, properties.getCorrelationId());
            add(headers, RabbitSource.TYPE, properties.getType());
            add(headers, RabbitSource.APP_ID, properties.getAppId());
            add(headers, RabbitSource.TIMESTAMP, properties.getTimestamp());
            add(headers, RabbitSource.EXCHANGE, delivery.getEnvelope().getExchange());
            add(headers, RabbitSource.ROUTING_KEY, delivery.getEnvelope().getRoutingKey());
        }
        return IncomingMessage.of(attributes, headers, properties.getContentType(), delivery.getBody());
    }

    /** The client has replaced bytes that are not UTF-8, so two such ids could look alike and one event be dropped. */
    private static void add(Map<String, String> headers, String name, @Nullable Object property) {
        String text = property == null ? "" : text(property);
        if (!text.isEmpty() && text.indexOf('\uFFFD') < 0) {
            headers.put(name, text);
        }
    }

    @SuppressWarnings("JavaUtilDate") // The client's type for timestamps.
    private static String text(Object value) {
        if (value instanceof LongString string) {
            return text(string.getBytes());
        }
        if (value instanceof byte[] bytes) {
            try {
                return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            } catch (CharacterCodingException binary) {
                return Base64.getEncoder().encodeToString(bytes);
            }
        }
        return value instanceof Date date ? date.toInstant().toString() : value.toString();
    }
}
