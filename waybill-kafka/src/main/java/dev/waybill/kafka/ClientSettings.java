package dev.waybill.kafka;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** The user's settings, joined with those that the guarantees rest on. */
final class ClientSettings {

    private static final int MAX_CAUSES = 5;

    private final String servers;
    private final Map<String, String> given;

    ClientSettings(String servers, Map<String, String> given) {
        this.servers = servers;
        this.given = Map.copyOf(given);
    }

    Map<String, Object> producer() {
        allowOnly("acks", "all|-1", "must be all, or a confirmed event could be lost with its broker");
        allowOnly(
                "enable.idempotence", "true", "must be true, or the client's retries could repeat and reorder events");
        allowOnly("retries", "\\+?0*[1-9][0-9]*", "must be above 0, which idempotence needs");
        allowOnly("max.in.flight.requests.per.connection", "[1-5]", "must be from 1 to 5, which idempotence needs");
        allowOnly("partitioner.ignore.keys", "false", "must be false, or a key's events would lose their order");
        allowOnly("partitioner.class", "(?!.*roundrobinpartitioner).*", "must keep each key on one partition");
        refuse("transactional.id", "the relay uses no Kafka transactions");
        refuse("max.block.ms", "the relay's timeout bounds every wait");
        refuse("key.serializer", "keys are sent as UTF-8");
        refuse("value.serializer", "payloads are sent byte for byte");

        Map<String, Object> settings = new HashMap<>();
        // Events come in batches already, so lingering would only add latency.
        settings.put("linger.ms", "0");
        // Above the largest payload, so that the topic's limit is the only one to raise.
        settings.put("max.request.size", Integer.toString(17 << 20));
        settings.putAll(common());
        settings.put("acks", "all");
        settings.put("enable.idempotence", "true");
        settings.put("max.block.ms", "0");
        settings.put("key.serializer", ByteArraySerializer.class);
        settings.put("value.serializer", ByteArraySerializer.class);
        return validated(ProducerConfig.configDef(), settings);
    }

    Map<String, Object> consumer(String group) {
        allowOnly("enable.auto.commit", "false", "must be false, or a record could be passed before it is stored");
        refuse("group.id", "the inbox names its group itself");
        refuse("key.deserializer", "records are stored byte for byte");
        refuse("value.deserializer", "records are stored byte for byte");

        Map<String, Object> settings = new HashMap<>();
        settings.put("auto.offset.reset", "earliest");
        settings.put("isolation.level", "read_committed");
        // Or a misspelt topic would be created, and look healthy.
        settings.put("allow.auto.create.topics", "false");
        // A fetch is held in memory along with the next one.
        settings.put("fetch.max.bytes", Integer.toString(8 << 20));
        if (leavesSessionToWaybill()) {
            // A dead node keeps its partitions this long. It is the least that brokers allow by default, and a live
            // node that is taken for dead only reads some records twice, which the inbox sees.
            settings.put("session.timeout.ms", "6000");
            settings.put("heartbeat.interval.ms", "1000");
        }
        settings.putAll(common());
        settings.put("group.id", group);
        settings.put("enable.auto.commit", "false");
        settings.put("key.deserializer", ByteArrayDeserializer.class);
        settings.put("value.deserializer", ByteArrayDeserializer.class);
        return validated(ConsumerConfig.configDef(), settings);
    }

    Map<String, Object> admin() {
        Map<String, Object> settings = common();
        settings.put("request.timeout.ms", Long.toString(Topics.TIMEOUT.toMillis()));
        settings.put("default.api.timeout.ms", Long.toString(Topics.TIMEOUT.toMillis()));
        return settings;
    }

    /** An error that is safe to log and store. The client's own is left out, since it may quote a secret. */
    KafkaException failure(String what, Throwable error) {
        StringJoiner text = new StringJoiner(" Caused by ", this + " " + what + ": ", "");
        Throwable cause = error;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            String message = String.valueOf(cause.getMessage());
            // The JAAS parser quotes the word at which it gave up, which is often part of the password.
            text.add(
                    message.contains("JAAS config")
                            ? "a malformed sasl.jaas.config. Check its quotes and its final semicolon, or give a login instead."
                            : cause.getClass().getSimpleName() + ": " + message.replaceAll("\\s+", " "));
        }
        return new KafkaException(text.toString());
    }

    @Override
    public String toString() {
        return "Kafka at " + servers;
    }

    /** Under the newer group protocol the broker decides, and the client refuses these settings. */
    private boolean leavesSessionToWaybill() {
        return given.getOrDefault("group.protocol", "classic").strip().equalsIgnoreCase("classic")
                && !given.containsKey("session.timeout.ms")
                && !given.containsKey("heartbeat.interval.ms");
    }

    private Map<String, Object> common() {
        Map<String, Object> settings = new HashMap<>(given);
        settings.put("bootstrap.servers", servers);
        return settings;
    }

    private Map<String, Object> validated(ConfigDef definition, Map<String, Object> settings) {
        // A provider's variables have no values until a client is made.
        if (!given.containsKey("config.providers")) {
            try {
                definition.parse(settings);
            } catch (ConfigException e) {
                throw new IllegalArgumentException("A Kafka setting is wrong. " + e.getMessage(), e);
            }
        }
        return Map.copyOf(settings);
    }

    private void allowOnly(String name, String pattern, String rule) {
        String value = given.get(name);
        if (value != null && !value.strip().toLowerCase(Locale.ROOT).matches(pattern)) {
            throw new IllegalArgumentException("The Kafka setting " + name + " " + rule + ". Remove it.");
        }
    }

    private void refuse(String name, String reason) {
        if (given.containsKey(name)) {
            throw new IllegalArgumentException(
                    "The Kafka setting " + name + " cannot be set, because " + reason + ". Remove it.");
        }
    }
}
