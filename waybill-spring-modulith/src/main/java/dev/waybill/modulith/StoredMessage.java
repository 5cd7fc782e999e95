package dev.waybill.modulith;

import dev.waybill.jackson.JacksonCodec;
import dev.waybill.spi.PayloadCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message as its broker is to get it. Sending it needs none of the application's classes or routes, so a later release
 * can change them all. This is a stored format: add to it, and change nothing.
 *
 * @param target the topic or the exchange
 * @param key the record's key, or the routing key
 * @param amqp RabbitMQ's basic properties, in the protocol's own encoding
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record StoredMessage(
        String target,
        byte @Nullable [] key,
        byte @Nullable [] body,
        @Nullable Kafka kafka,
        byte @Nullable [] amqp) {

    /** Not the application's, whose settings may change. */
    static final PayloadCodec CODEC = JacksonCodec.standard();

    record Kafka(
            Form form,
            @Nullable Integer partition,
            @Nullable Long timestamp,
            List<Header> headers) {}

    record Header(String name, byte @Nullable [] value) {}

    /** What a Kafka record's key and value were when they were stored. */
    enum Form {
        /** Text and bytes, which the producer's serializers have yet to see. */
        BYTES,
        /** Likewise, but both are text. */
        TEXT,
        /** The key is text, and the value another object, which its serializer has turned into bytes. */
        VALUE_SERIALIZED,
        /** The key is no text, and the serializers have turned both into bytes. */
        SERIALIZED
    }

    static StoredMessage read(byte[] json) throws IOException {
        return CODEC.decode(json, StoredMessage.class);
    }

    byte[] json() {
        try {
            return CODEC.encode(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
