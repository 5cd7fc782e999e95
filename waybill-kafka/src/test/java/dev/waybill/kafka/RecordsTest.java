package dev.waybill.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.junit.jupiter.api.Test;

class RecordsTest {
    @Test
    void aStructuredCloudEventKeepsTheRecordsKey() {
        var record = new ConsumerRecord<>("t", 0, 0, "acct-1".getBytes(UTF_8), "{}".getBytes(UTF_8));
        record.headers().add("content-type", "application/cloudevents+json; charset=UTF-8".getBytes(UTF_8));

        assertThat(Records.incoming(record).attributes()).containsEntry("partitionkey", "acct-1");
    }
}
