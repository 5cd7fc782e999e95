package dev.waybill.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class SessionTimeoutTest {

    private static final String TIMEOUT = "session.timeout.ms";

    @Test
    void itIsShortUnlessTheUserOrTheBrokerDecides() {
        assertThat(consumer(Map.of())).containsEntry(TIMEOUT, "6000");
        assertThat(consumer(Map.of(TIMEOUT, "30000"))).containsEntry(TIMEOUT, "30000");
        assertThat(consumer(Map.of("heartbeat.interval.ms", "10000"))).doesNotContainKey(TIMEOUT);
        assertThat(consumer(Map.of("group.protocol", "CONSUMER"))).doesNotContainKeys(TIMEOUT, "heartbeat.interval.ms");
    }

    private static Map<String, Object> consumer(Map<String, String> given) {
        return new ClientSettings("localhost:9092", given).consumer("g");
    }
}
