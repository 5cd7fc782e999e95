package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.Map;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.header.Header;
import org.apache.kafka.connect.header.Headers;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.transforms.Transformation;

/** The transformation that the manual's page on Debezium prints. */
public class TenantHeader implements Transformation<SourceRecord> {

    @Override
    public SourceRecord apply(SourceRecord record) {
        Header source = record.headers().lastWithName("source");
        String[] parts =
                source == null ? new String[0] : source.value().toString().split("\uFDD0", -1);
        if (parts.length < 2) {
            return record;
        }
        Headers headers = record.headers().duplicate().remove("source");
        headers.addString("source", parts[0]).addString("tenantid", parts[1]);
        String key = record.key() == null
                ? null
                : URLEncoder.encode(parts[1], UTF_8) + "/"
                        + record.key().toString().split("\uFDD0", -1)[0];
        return record.newRecord(
                record.topic(),
                null,
                record.keySchema(),
                key,
                record.valueSchema(),
                record.value(),
                record.timestamp(),
                headers);
    }

    @Override
    public ConfigDef config() {
        return new ConfigDef();
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
