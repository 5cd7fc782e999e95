package dev.waybill.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here connects. The tests with a broker are in testing/transports. */
class SettingsTest {

    private final Kafka kafka = Kafka.at("127.0.0.1:9092");

    @ParameterizedTest
    @CsvSource({
        "acks, 1",
        "acks, 0",
        "enable.idempotence, FALSE",
        "retries, 0",
        "max.in.flight.requests.per.connection, 6",
        "partitioner.ignore.keys, true",
        "partitioner.class, org.apache.kafka.clients.producer.RoundRobinPartitioner",
        "transactional.id, tx",
        "max.block.ms, 60000",
        "value.serializer, org.apache.kafka.common.serialization.StringSerializer",
        "linger.ms, soon",
        "compression.type, zip"
    })
    void aRelayRefusesASettingByName(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kafka.set(name, value).destination("events"))
                .withMessageContaining(name);
    }

    @ParameterizedTest
    @CsvSource({"enable.auto.commit, true", "group.id, other", "key.deserializer, x", "isolation.level, serializable"})
    void aSourceRefusesASettingByName(String name, String value) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kafka.set(name, value).source("group", "events"))
                .withMessageContaining(name);
    }

    @Test
    void otherSettingsPassThroughAndReplaceDefaults() {
        Map<String, String> given = Map.of(
                "acks", "-1",
                "enable.idempotence", " TRUE",
                "linger.ms", "7",
                "auto.offset.reset", "latest",
                "plugin.option", "x");
        ClientSettings settings = new ClientSettings("127.0.0.1:9092", given);

        assertThat(settings.producer())
                .containsEntry("acks", "all")
                .containsEntry("enable.idempotence", "true")
                .containsEntry("linger.ms", "7")
                .containsEntry("plugin.option", "x");
        assertThat(settings.consumer("group"))
                .containsEntry("enable.auto.commit", "false")
                .containsEntry("auto.offset.reset", "latest");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "127.0.0.1", "127.0.0.1:9092,", "shop:hunter2@127.0.0.1:9092"})
    void malformedServersAreRefusedAndNotQuoted(String servers) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Kafka.at(servers))
                .withMessageContaining("host:port")
                .withMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "a b", "events/{type}"})
    void aTopicThatCanNeverBeLegalIsRefused(String topic) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kafka.destination(topic))
                .withMessageContaining("not a legal name");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kafka.source("group", topic))
                .withMessageContaining("not a legal name");
    }
}
