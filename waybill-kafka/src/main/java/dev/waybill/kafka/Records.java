package dev.waybill.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.Event;
import dev.waybill.IncomingMessage;
import dev.waybill.spi.CloudEvents;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The CloudEvents binding for Kafka, in binary mode. */
final class Records {

    private static final String PREFIX = "ce_";
    private static final String CONTENT_TYPE = "content-type";
    private static final int MAX_KEY_BYTES = 255;

    private static final List<String> OWN = List.of(
            KafkaSource.KEY,
            KafkaSource.TOPIC,
            KafkaSource.PARTITION,
            KafkaSource.OFFSET,
            KafkaSource.POSITION,
            KafkaSource.TIMESTAMP,
            KafkaSource.TOMBSTONE);

    private Records() {}

    /** The record gets no timestamp: by the event's own, retention could delete a backlog as it arrives. */
    static ProducerRecord<byte[], byte[]> outgoing(String topic, Event<byte[]> event) {
        Map<String, String> attributes = CloudEvents.attributes(event);
        String key = recordKey(event, attributes);
        var record = new ProducerRecord<>(topic, key == null ? null : key.getBytes(UTF_8), event.payload());
        Headers headers = record.headers();
        attributes.forEach((name, value) -> headers.add(PREFIX + name, value.getBytes(UTF_8)));
        headers.add(CONTENT_TYPE, event.contentType().getBytes(UTF_8));
        CloudEvents.headers(event).forEach((name, value) -> headers.add(name, value.getBytes(UTF_8)));
        return record;
    }

    /** With the tenant, or compaction would let one tenant's record delete another's. */
    private static @Nullable String recordKey(Event<?> event, Map<String, String> attributes) {
        String tenant = event.tenant() == null ? attributes.get("sendertenantid") : event.tenant();
        return event.key() == null || tenant == null
                ? event.key()
                : URLEncoder.encode(tenant, UTF_8) + "/" + event.key();
    }

    /** A CloudEvent without a value is an event without data, and not a deletion. */
    static boolean isBareTombstone(ConsumerRecord<byte[], byte[]> record) {
        return record.value() == null && !isCloudEvent(record);
    }

    static IncomingMessage incoming(ConsumerRecord<byte[], byte[]> record) {
        Map<String, String> attributes = new LinkedHashMap<>();
        Map<String, String> headers = new LinkedHashMap<>();
        String contentType = null;
        for (Header header : record.headers()) {
            String name = header.key();
            if (header.value() == null || OWN.contains(name.toLowerCase(Locale.ROOT))) {
                continue;
            }
            if (name.startsWith(PREFIX)) {
                attributes.put(name.substring(PREFIX.length()), text(header.value()));
            } else if (name.equalsIgnoreCase(CONTENT_TYPE)) {
                contentType = text(header.value());
            } else {
                headers.put(name, text(header.value()));
            }
        }
        String key = record.key() == null || record.key().length == 0 ? null : text(record.key());
        if (!isCloudEvent(record)) {
            describe(record, headers);
            if (key != null) {
                headers.put(KafkaSource.KEY, key);
            }
        }
        // Some producers name the attributes as over HTTP, which the inbox reads too.
        boolean cloudEvent = isCloudEvent(record)
                || headers.containsKey("ce-specversion")
                || (contentType != null
                        && contentType.strip().toLowerCase(Locale.ROOT).startsWith("application/cloudevents"));
        if (cloudEvent && key != null && key.getBytes(UTF_8).length <= MAX_KEY_BYTES) {
            // Most producers set only the record's key, and count on its order.
            attributes.putIfAbsent("partitionkey", key);
        }
        if (record.timestamp() > 0) {
            // Without a time, a record that is read again after its claim was pruned would pass as new. A producer's
            // clock may be anywhere, and no record was written later than now.
            long written = Math.min(record.timestamp(), System.currentTimeMillis());
            attributes.put(
                    IncomingMessage.BROKER_TIME, Instant.ofEpochMilli(written).toString());
        }
        return IncomingMessage.of(
                attributes, headers, contentType, record.value() == null ? new byte[0] : record.value());
    }

    private static boolean isCloudEvent(ConsumerRecord<byte[], byte[]> record) {
        return record.headers().lastHeader(PREFIX + "specversion") != null;
    }

    private static void describe(ConsumerRecord<byte[], byte[]> record, Map<String, String> headers) {
        headers.put(KafkaSource.TOPIC, record.topic());
        headers.put(KafkaSource.PARTITION, Integer.toString(record.partition()));
        headers.put(KafkaSource.OFFSET, Long.toString(record.offset()));
        headers.put(KafkaSource.POSITION, record.topic() + "/" + record.partition() + "/" + record.offset());
        if (record.timestamp() >= 0) {
            headers.put(
                    KafkaSource.TIMESTAMP,
                    Instant.ofEpochMilli(record.timestamp()).toString());
        }
        if (record.value() == null) {
            headers.put(KafkaSource.TOMBSTONE, "true");
        }
    }

    /** Bytes that are not text become hexadecimal. Replacing the bad ones would make different ids equal. */
    private static String text(byte[] bytes) {
        try {
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return text.indexOf('\0') < 0 ? text : hex(bytes);
        } catch (CharacterCodingException e) {
            return hex(bytes);
        }
    }

    private static String hex(byte[] bytes) {
        return "0x" + HexFormat.of().formatHex(bytes);
    }
}
