package dev.waybill.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.testing.Wait;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.HeaderConverter;
import org.junit.jupiter.api.Test;

/** Debezium's own engine, set up as the manual's page says. */
class DebeziumTest extends Rig {

    private static final byte[] NOT_TEXT = {0, -1, -128, 10};
    private static final String SPACED = "{ \"b\": 1.10,  \"a\": \"é\" }";

    private final Properties settings = new Properties();
    private final List<SourceRecord> records = new CopyOnWriteArrayList<>();

    @Override
    Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Test
    void theRouterGivesEachEventOnceAndIgnoresPruning() throws Exception {
        Waybill node = start(bare(pool()).source("/shop").pollInterval(OFTEN));
        node.inTransaction(
                tx -> tx.publishAll(List.of(paid("e1"), paid("e2"), paid("e2").withTenant("gone"))));
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_log") == 3);
        assertThat(node.operations().removeTenant("gone", "It has left.")).isOne();
        // As when pruning has freed room: the older row now lies behind the newer.
        db.execute("UPDATE waybill_log SET type = type WHERE event_id = 'e1'");
        boolean filters = db.number("SHOW server_version_num") >= 150_000;
        String publication = Page.blocks("debezium.md", "sql").get(0);
        db.execute(filters ? publication : publication.replace("WHERE (NOT incoming)", ""));

        startDebezium();
        Wait.until(() -> records.size() == 2);
        if (filters) {
            db.execute("""
                    INSERT INTO waybill_outbox (occurred_at, incoming, event_id, source, type, content_type, payload)
                    VALUES (now(), true, 'foreign', '/elsewhere', 'sales.paid', 'application/json', '{}')""");
        }
        node.inTransaction(tx -> tx.publishAll(List.of(
                paid("e3").withHeader("tenant", "7"),
                NewEvent.bytes("scan.made", "image/png", NOT_TEXT).withId("e4"))));
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_log WHERE event_id = 'e4'") == 1);
        start(bare(pool()).logRetention(Duration.ZERO));
        Wait.until(() -> db.number("SELECT count(*) FROM waybill_log") == 0);
        node.inTransaction(tx -> tx.publishAll(List.of(paid("e5"), paid("e5").withTenant("zoë"))));

        Wait.until(() -> records.size() >= 6);
        assertThat(records)
                .extracting(record -> headers(record).get("id"))
                .containsExactly("e1", "e2", "e3", "e4", "e5", "e5");
        assertThat(records)
                .extracting(record -> headers(record).get("keyversion"))
                .containsExactly("1", "2", "3", null, "4", "1");
        SourceRecord paid = records.get(2);
        assertThat(paid.topic()).isEqualTo("sales.paid");
        assertThat(key(paid)).asString(UTF_8).isEqualTo("invoice-1");
        assertThat(value(paid)).asString(UTF_8).isEqualTo(SPACED);
        assertThat(headers(paid))
                .containsEntry("source", "/shop")
                .containsEntry("type", "sales.paid")
                .containsEntry("content-type", "application/json")
                .containsEntry("headers", "{\"tenant\":\"7\"}");
        assertThat(key(records.get(3))).isNull();
        assertThat(value(records.get(3))).isEqualTo(NOT_TEXT);
        assertThat(key(records.get(5))).asString(UTF_8).isEqualTo("zo%C3%AB/invoice-1");
        assertThat(headers(records.get(5))).containsEntry("source", "/shop").containsEntry("tenantid", "zoë");
        assertThat(Files.readString(Path.of("src/test/java/dev/waybill/cdc/TenantHeader.java")))
                .containsIgnoringWhitespaces(Page.blocks("debezium.md", "java").get(0));
    }

    private static NewEvent paid(String id) {
        return NewEvent.json("sales.paid", SPACED).withId(id).withKey("invoice-1");
    }

    private void startDebezium() throws Exception {
        String printed = String.join("", Page.blocks("debezium.md", "properties"));
        settings.load(new StringReader(printed.replace("com.example.TenantHeader", TenantHeader.class.getName())));
        settings.putAll(Map.of(
                "name", "test",
                "database.hostname", "127.0.0.1",
                "database.port", String.valueOf(db.server().port()),
                "database.user", "postgres",
                "database.password", "unused",
                "database.dbname", db.name(),
                "offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore",
                "poll.interval.ms", "20",
                "slot.drop.on.stop", "true"));
        var debezium = DebeziumEngine.create(Connect.class)
                .using(settings)
                .notifying(event -> records.add(event.value()))
                .build();
        Future<?> running = inBackground(() -> {
            debezium.run();
            return true;
        });
        afterwards(() -> {
            debezium.close();
            running.get();
        });
    }

    private byte[] key(SourceRecord record) {
        return converter("key", Converter.class).fromConnectData(record.topic(), record.keySchema(), record.key());
    }

    private byte[] value(SourceRecord record) {
        return converter("value", Converter.class)
                .fromConnectData(record.topic(), record.valueSchema(), record.value());
    }

    private Map<String, String> headers(SourceRecord record) {
        HeaderConverter converter = converter("header", HeaderConverter.class);
        Map<String, String> headers = new HashMap<>();
        record.headers().forEach(header -> {
            byte[] value = converter.fromConnectHeader(record.topic(), header.key(), header.schema(), header.value());
            headers.put(header.key(), value == null ? null : new String(value, UTF_8));
        });
        return headers;
    }

    /** What Kafka Connect would make the record's bytes with. */
    private <T> T converter(String part, Class<T> kind) {
        try {
            return Class.forName(settings.getProperty(part + ".converter"))
                    .asSubclass(kind)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }
}
