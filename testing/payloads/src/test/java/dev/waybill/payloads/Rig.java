package dev.waybill.payloads;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.IncomingMessage;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testkit.WaybillTestKit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** A node on each codec, which delivers when the test says so. */
@ParameterizedClass
@EnumSource(Codec.class)
abstract class Rig {

    static final String TYPE = "thing.happened";
    static final Keyring KEYRING = Keyring.generate();
    static final TestDatabase DATABASE = PostgresServer.shared().newDatabase();
    static final DataSource POOL = DATABASE.pool(6);

    @Parameter
    Codec codec;

    final List<Object> received = new ArrayList<>();
    WaybillTestKit kit;

    @AfterEach
    void stop() {
        if (kit != null) {
            kit.close();
            kit = null;
            DATABASE.execute("DELETE FROM waybill_sealed_type");
        }
    }

    WaybillBuilder builder() {
        return Waybill.builder(POOL).codec(codec.get());
    }

    WaybillBuilder withKeys() {
        return builder().schemas(Schemas.builder().keyring(KEYRING).build());
    }

    Listener reader(String types, Class<?> payloadClass) {
        return Listener.named("reader").on(types, payloadClass, (event, tx) -> received.add(event.payload()));
    }

    void start(WaybillBuilder builder) {
        stop();
        received.clear();
        kit = WaybillTestKit.start(builder);
    }

    void publish(Object... events) {
        kit.waybill().inTransaction(tx -> tx.publishAll(List.of(events)));
    }

    /** Single quotes stand for double ones. */
    static String json(String text) {
        return text.replace('\'', '"');
    }

    static NewEvent raw(String text) {
        return NewEvent.json(TYPE, json(text));
    }

    void comeIn(String text, String... attributes) {
        Map<String, String> all = new HashMap<>(Map.of("id", text, "type", TYPE));
        for (int i = 0; i < attributes.length; i += 2) {
            all.put(attributes[i], attributes[i + 1]);
        }
        kit.waybill()
                .intake("in")
                .accept(IncomingMessage.of(all, Map.of(), null, json(text).getBytes(UTF_8)));
    }

    static List<String> stored() {
        return DATABASE.rows("""
                SELECT convert_from(payload, 'UTF8') FROM (
                    SELECT payload FROM waybill_log UNION ALL SELECT payload FROM waybill_outbox) p""");
    }
}
