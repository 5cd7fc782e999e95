package dev.waybill.modulith;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.waybill.NoEffect;
import dev.waybill.PermanentFailure;
import dev.waybill.ServiceDown;
import dev.waybill.SetupException;
import dev.waybill.modulith.StoredMessage.Form;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.InvalidRecordException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTimestampException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaOperations;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.core.ProducerFactory;
import org.springframework.kafka.core.RoutingKafkaTemplate;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.messaging.Message;
import org.springframework.messaging.support.MessageBuilder;
import org.springframework.util.ClassUtils;
import org.springframework.util.function.SingletonSupplier;

/**
 * Usually the template's converter gives text or bytes, and the stored record goes on through the same template. Where it
 * leaves objects to the producer's serializers, those run before the commit, and a copy of the producer sends their bytes.
 */
final class KafkaBroker implements Broker {

    private final KafkaTemplate<Object, Object> template;
    private final ProducerFactory<Object, Object> producers;
    private final SingletonSupplier<Serializer<Object>> keys = SingletonSupplier.of(() -> serializer(true));
    private final SingletonSupplier<Serializer<Object>> values = SingletonSupplier.of(() -> serializer(false));
    private @Nullable KafkaTemplate<Object, Object> forBytes;

    KafkaBroker(KafkaTemplate<Object, Object> template) {
        this.template = template;
        this.producers = template.getProducerFactory();
        Object acks = producers.getConfigurationProperties().get(ProducerConfig.ACKS_CONFIG);
        if (String.valueOf(acks).strip().equals("0")) {
            throw new SetupException(
                    "With acks=0 Kafka confirms nothing, so Waybill could lose Spring Modulith's events."
                            + " Remove spring.kafka.producer.acks.");
        }
    }

    @SuppressWarnings("unchecked")
    static Optional<Broker> find(BeanFactory beans) {
        return beans.getBeanProvider(KafkaOperations.class).getIfUnique() instanceof KafkaTemplate<?, ?> found
                        && !(found instanceof RoutingKafkaTemplate)
                        && found.getProducerFactory() instanceof DefaultKafkaProducerFactory
                ? Optional.of(new KafkaBroker((KafkaTemplate<Object, Object>) found))
                : Optional.empty();
    }

    @Override
    public StoredMessage convert(String target, @Nullable String key, Object payload, Map<String, Object> headers) {
        // As in Modulith, a payload that is a message has only its own headers, and they overrule the route.
        MessageBuilder<?> message = payload instanceof Message<?> own
                ? MessageBuilder.fromMessage(own)
                : MessageBuilder.withPayload(payload).copyHeaders(headers);
        message.setHeaderIfAbsent(KafkaHeaders.TOPIC, target);
        if (key != null) {
            message.setHeaderIfAbsent(KafkaHeaders.KEY, key);
        }
        ProducerRecord<?, ?> record = template.getMessageConverter().fromMessage(message.build(), target);

        Form form = formOf(record.key(), record.value());

        String topic = record.topic();
        byte[] keyBytes = form == Form.SERIALIZED
                ? keys.obtain().serialize(topic, record.headers(), record.key())
                : bytesOf(record.key());
        byte[] body = isSerialized(form)
                ? values.obtain().serialize(topic, record.headers(), record.value())
                : bytesOf(record.value());
        // Last, since serializers add to them.
        List<StoredMessage.Header> written = Arrays.stream(record.headers().toArray())
                .map(header -> new StoredMessage.Header(header.key(), header.value()))
                .toList();
        return new StoredMessage(
                topic,
                keyBytes,
                body,
                new StoredMessage.Kafka(form, record.partition(), record.timestamp(), written),
                null);
    }

    @Override
    public void send(StoredMessage message, String id) throws InterruptedException, ExecutionException {
        StoredMessage.Kafka kafka = requireNonNull(message.kafka());

        ProducerRecord<Object, Object> record = new ProducerRecord<>(
                message.target(),
                kafka.partition(),
                kafka.timestamp(),
                kafka.form() == Form.SERIALIZED ? message.key() : textOf(message.key()),
                kafka.form() == Form.TEXT ? textOf(message.body()) : message.body());
        kafka.headers().forEach(header -> record.headers().add(header.name(), header.value()));
        record.headers().remove(ID_HEADER).add(ID_HEADER, id.getBytes(UTF_8));

        KafkaTemplate<Object, Object> through = isSerialized(kafka.form()) ? forBytes() : template;
        requireNonNull(
                        through.isTransactional()
                                ? through.executeInTransaction(own -> own.send(record))
                                : through.send(record))
                .get();
    }

    @Override
    public RuntimeException explain(Exception failure, StoredMessage message) {
        String topic = message.target();
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof RecordTooLargeException
                    || cause instanceof RecordBatchTooLargeException
                    || cause instanceof InvalidRecordException
                    || cause instanceof InvalidTimestampException
                    || cause instanceof InvalidTopicException
                    || cause instanceof SerializationException) {
                return new PermanentFailure(
                        "Kafka refuses this record for " + topic + ": " + cause.getMessage(), cause);
            }
            if (cause instanceof AuthorizationException) {
                return new NoEffect("Kafka does not let this application write to " + topic + ".", cause);
            }
        }
        return isMissing(topic)
                ? new NoEffect("Kafka has no topic " + topic + ". Create it.", failure)
                : new ServiceDown("Kafka did not confirm a record for " + topic + ".", failure);
    }

    @Override
    public synchronized void close() {
        if (forBytes != null) {
            forBytes.getProducerFactory().reset();
        }
    }

    /** A producer waits for a missing topic just as it waits for a missing broker. */
    private boolean isMissing(String topic) {
        Admin admin = null;
        try {
            admin = Admin.create(producers.getConfigurationProperties());
            admin.describeTopics(List.of(topic)).allTopicNames().get(4, SECONDS);
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } catch (ExecutionException | TimeoutException | KafkaException e) {
            return e.getCause() instanceof UnknownTopicOrPartitionException;
        } finally {
            if (admin != null) {
                admin.close(Duration.ZERO);
            }
        }
    }

    @SuppressWarnings("unchecked")
    private synchronized KafkaTemplate<Object, Object> forBytes() {
        if (forBytes == null) {
            // It has no transactions, whose ids would fence off the application's own producers.
            var copy = (DefaultKafkaProducerFactory<Object, Object>)
                    producers.copyWithConfigurationOverride(Map.of(ProducerConfig.TRANSACTIONAL_ID_CONFIG, ""));
            copy.removeConfig(ProducerConfig.TRANSACTIONAL_ID_CONFIG);
            copy.setProducerPerThread(false);
            Serializer<?> asTheyAre = new ByteArraySerializer();
            // A key that is text stays so, for the application's partitioner.
            copy.setKeySerializer((topic, key) ->
                    key instanceof byte[] bytes ? bytes : keys.obtain().serialize(topic, key));
            copy.setValueSerializer((Serializer<Object>) asTheyAre);
            forBytes = new KafkaTemplate<>(copy);
        }
        return forBytes;
    }

    @SuppressWarnings("unchecked")
    private Serializer<Object> serializer(boolean ofKeys) {
        Serializer<Object> given = ofKeys ? producers.getKeySerializer() : producers.getValueSerializer();
        if (given != null) {
            return given;
        }
        Map<String, Object> settings = producers.getConfigurationProperties();
        Object named = settings.get(
                ofKeys ? ProducerConfig.KEY_SERIALIZER_CLASS_CONFIG : ProducerConfig.VALUE_SERIALIZER_CLASS_CONFIG);
        Class<?> type = named instanceof Class<?> loaded
                ? loaded
                : ClassUtils.resolveClassName(String.valueOf(named).strip(), null);
        var made = (Serializer<Object>) BeanUtils.instantiateClass(type);
        made.configure(settings, ofKeys);
        return made;
    }

    private static Form formOf(@Nullable Object key, @Nullable Object value) {
        if (key != null && !(key instanceof String)) {
            return Form.SERIALIZED;
        }
        if (value instanceof String) {
            return Form.TEXT;
        }
        return value == null || value instanceof byte[] ? Form.BYTES : Form.VALUE_SERIALIZED;
    }

    private static boolean isSerialized(Form form) {
        return form == Form.SERIALIZED || form == Form.VALUE_SERIALIZED;
    }

    private static byte @Nullable [] bytesOf(@Nullable Object plain) {
        return plain instanceof String text ? text.getBytes(UTF_8) : (byte[]) plain;
    }

    private static @Nullable String textOf(byte @Nullable [] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
