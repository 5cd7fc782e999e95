package dev.waybill.spring.config;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An inbox, which reads from at most one of RabbitMQ, Kafka and a webhook. CloudEvents need none of the fields.
 *
 * @param dropStale Whether to drop a message unless its version is the highest yet for its key. Wrong for deltas.
 * @param id Where a message's id is.
 * @param type Where a message's event type is.
 * @param key Where a message's key is.
 * @param version Where the sender's version of the key is.
 * @param source Where the sender's name is.
 * @param time Where a message's time is.
 */
record InboxProperties(
        @Nullable RabbitProperties rabbitmq,
        @Nullable KafkaProperties kafka,
        @Nullable Receiver webhook,
        boolean dropStale,
        @Nullable Field id,
        @Nullable Field type,
        @Nullable Field key,
        @Nullable Field version,
        @Nullable Field source,
        @Nullable Field time) {

    /**
     * One of three places.
     *
     * @param header Name of a header.
     * @param json JSON pointer into the body, such as /order/id.
     * @param constant Text that is the same for every message.
     */
    record Field(
            @Nullable String header,
            @Nullable String json,
            @Nullable String constant) {}

    /**
     * A path at which the application takes signed requests.
     *
     * @param path Where to take requests, such as /hooks/payments.
     * @param secret The sender's secret, which begins with whsec_. To rotate, list the old and the new.
     * @param sender Who signs: another Waybill, or any other sender of Standard Webhooks.
     * @param tolerance How far a request's timestamp may be off. Default: 5m.
     */
    record Receiver(
            @Nullable String path,
            List<String> secret,
            @Nullable Sender sender,
            @Nullable Duration tolerance) {}

    enum Sender {
        WAYBILL,
        STANDARD
    }
}
