package dev.waybill.spring.config;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A relay to one of RabbitMQ, Kafka and a webhook.
 *
 * @param types Event types to send, such as invoice.paid or invoice.*.
 * @param startFrom Which earlier events a new subscription gets: beginning, now, or a time with its zone.
 * @param timeout How long a batch or a webhook's call may take. Default: 30s for brokers, 20s for webhooks.
 * @param maxOutage How long an outage spends no attempts. Default: for ever.
 * @param unordered Whether a key's later events may pass one that is failing.
 * @param formerly Earlier names of this subscription, whose progress it takes over.
 * @param includeIncoming Whether to also send events that came in through an inbox.
 * @param lanes How many batches may be on their way to a broker at once. Default: 4.
 * @param concurrency How many calls to a webhook a node runs at once.
 * @param expireAfter Age at which an event is no longer sent to a webhook. Default: never.
 * @param lease How long a dead node keeps a call to a webhook from the others. By default it outlasts the timeout.
 * @param parkWhenUnsure Whether a call to a webhook whose outcome is unknown is FAILED, and not repeated.
 */
record SubscriptionProperties(
        List<String> types,
        @Nullable WebhookProperties webhook,
        @Nullable RabbitProperties rabbitmq,
        @Nullable KafkaProperties kafka,
        @Nullable String startFrom,
        @Nullable RetryProperties retry,
        @Nullable Duration timeout,
        @Nullable Duration maxOutage,
        boolean unordered,
        List<String> formerly,
        boolean includeIncoming,
        @Nullable Integer lanes,
        @Nullable Integer concurrency,
        @Nullable RateLimit rateLimit,
        @Nullable Duration expireAfter,
        @Nullable Duration lease,
        boolean parkWhenUnsure) {

    /**
     * A limit on a node's calls to a webhook.
     *
     * @param calls How many calls may start in each period.
     * @param per The period.
     */
    record RateLimit(@Nullable Integer calls, @Nullable Duration per) {}
}
