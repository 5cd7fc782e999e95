package dev.waybill.spring.config;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A Kafka cluster, and what a subscription sends to or an inbox reads there.
 *
 * @param servers Bootstrap servers, each as host:port.
 * @param properties Settings of Kafka's client, such as compression.type.
 * @param topic For a subscription: a template, such as events.{module}.
 * @param group For an inbox: the consumer group.
 * @param topics For an inbox: the topics to read.
 * @param skipTombstones For an inbox: whether to pass over records without a value.
 */
record KafkaProperties(
        List<String> servers,
        @Nullable Login login,
        Map<String, String> properties,
        @Nullable String topic,
        @Nullable String group,
        List<String> topics,
        boolean skipTombstones) {

    /**
     * A SASL login, over TLS unless security.protocol is set.
     *
     * @param mechanism PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512.
     * @param user The user.
     * @param password The password.
     */
    record Login(
            @Nullable String mechanism,
            @Nullable String user,
            @Nullable String password) {}
}
