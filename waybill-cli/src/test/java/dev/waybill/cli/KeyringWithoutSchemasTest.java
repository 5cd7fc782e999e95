package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.PersonalData;
import dev.waybill.Sensitive;
import dev.waybill.Waybill;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.nio.file.Path;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyringWithoutSchemasTest {

    private static final String PAYLOAD = "{\"name\":\"Ann\"}";

    record Joined(@Sensitive String name) {}

    @Test
    void aTypeThatOnlyARecordMarksIsPublishedAndTakenIn(@TempDir Path folder) {
        String file = folder.resolve("keyring.json").toString();
        Invocation.of("keys", "create", "--keyring", file);
        Keyring keyring = Keyring.fromFile(Path.of(file));
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            DataSource pool = db.pool(4);
            try (Waybill node = Waybill.builder(pool)
                    .schemas(Schemas.builder().keyring(keyring).build())
                    .eventType("a.b", Joined.class)
                    .inbox(Inbox.named("in"))
                    .publishOnly()
                    .start()) {
                for (String type : new String[] {"has.the.id", "a.b"}) {
                    Map<String, String> attributes = Map.of("id", "1", "type", type);
                    node.intake("in").accept(IncomingMessage.of(attributes, Map.of(), null, PAYLOAD.getBytes(UTF_8)));
                }
            }

            Invocation published =
                    Invocation.in(Map.of("WAYBILL_URL", db.url()), "publish", "a.b", PAYLOAD, "--keyring", file);
            Invocation taken = Invocation.in(
                    Map.of("WAYBILL_URL", db.url(), "WAYBILL_KEYRING", file), "set-aside", "take-in", "1", "--yes");

            assertThat(published.status()).as("%s", published).isZero();
            assertThat(taken.status()).as("%s", taken).isZero();
            assertThat(PersonalData.open(pool).verify(keyring).opened()).isEqualTo(2);
        }
    }
}
