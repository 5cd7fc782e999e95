package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SealingCommandsTest {

    private static final String SCHEMA = "{\"properties\":{\"taxId\":{\"x-blind-index\":true}}}";

    private final TestDatabase db = PostgresServer.shared().newDatabase();
    private final DataSource pool = db.pool(4);

    @TempDir
    Path folder;

    private Path file;
    private Map<String, String> environment;

    @BeforeEach
    void createKeyring() {
        file = folder.resolve("keyring.json");
        environment = Map.of("WAYBILL_URL", db.url(), "WAYBILL_KEYRING", file.toString());
        assertThat(Invocation.of("keys", "create", "--keyring", file.toString()).out())
                .contains("sealing", "primary", "Back ");
    }

    @AfterEach
    void closeDatabase() {
        db.close();
    }

    @Test
    void aKeyIsRetiredOnlyWhenNothingNeedsIt() throws IOException {
        Path backup = Files.copy(file, folder.resolve("backup.json"));
        String old = run("keys", "list", "--json").json().at("/keys/0/id").asText();
        publish(NewEvent.json("a.b", "{\"taxId\":\"T1\"}").withKey("ann"));
        run("keys", "retire", old, "--yes").assertRefused(2, "is primary");

        String fresh = run("keys", "add", "--json").json().get("key").asText();
        assertThat(run("keys", "promote", fresh).status()).isZero();
        publish(NewEvent.json("a.b", "{\"taxId\":\"T2\"}"));

        assertThat(run("keys", "verify").out()).contains("opens all that is stored: 2 values");
        Invocation stale = run("keys", "verify", "--keyring", backup.toString());
        assertThat(stale.status()).isEqualTo(1);
        assertThat(stale.out()).contains("needs the key " + fresh);
        run("keys", "retire", old, "--yes").assertRefused(1, "1 record under it");
        assertThat(run("erase", "--key", "ann", "--yes").status()).isZero();
        assertThat(run("keys", "retire", old, "--yes").out()).contains(fresh).doesNotContain(old);
        assertThat(Keyring.fromFile(file).keys()).hasSize(2);
    }

    @Test
    void anErasureAsksFirstAndNamesWhatItLeaves() throws IOException {
        publish(NewEvent.json("a.b", "{\"taxId\":\"Secret 1\"}").withId("now"));
        publish(NewEvent.json("a.b", "{\"taxId\":\"Secret 1\"}").withId("later").scheduledAfter(Duration.ofDays(1)));

        assertThat(run("events", "find", "--field", "taxId=secret1").out())
                .contains("now", "later")
                .doesNotContain("ecret");
        run("erase", "--field", "taxId=secret1").assertRefused(2, "the sensitive values of 1 event");
        assertThat(Invocation.typing("secret1\r\n", environment, "erase", "--field", "taxId=-", "--dry-run", "--json")
                        .json()
                        .get("erased"))
                .hasSize(1);
        for (Charset saved : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            assertThat(findPiped("\uFEFFsecret1\r\n".getBytes(saved)).out()).contains("now", "later");
        }
        findPiped("sécret1\n".getBytes(StandardCharsets.ISO_8859_1)).assertRefused(2, "UTF-8");
        Invocation gentle = run("erase", "--field", "taxId=secret1", "--yes");
        assertThat(gentle.status()).isEqualTo(1);
        assertThat(gentle.out()).contains("Erased the sensitive values of 1 event", "later", "--force");
        assertThat(run("erase", "--field", "taxId=secret1", "--yes", "--force").status())
                .isZero();
        assertThat(db.number("SELECT count(*) FROM waybill_blind_index")).isZero();

        assertThat(run("unmark", "a.b", "--reason", "Not personal.", "--yes").status())
                .isZero();
        assertThat(db.rows("SELECT action FROM waybill_action ORDER BY id"))
                .containsExactly("erase", "erase", "unmark");
    }

    @Test
    @Tag("slow")
    void aSubjectIsExportedErasedAndErasedAgainWithAKeyStoreOfItsOwn() throws IOException {
        Path schemas = Files.createDirectory(folder.resolve("schemas"));
        Files.writeString(
                schemas.resolve("a.b.json"),
                "{\"properties\":{\"id\":{\"x-gdpr-subject\":true},\"name\":{\"x-gdpr-sensitive\":true}}}");
        try (TestDatabase store = PostgresServer.shared().newDatabase()) {
            Waybill.builder(pool)
                    .schemas(Schemas.builder().keyring(Keyring.fromFile(file)).build())
                    .subjectKeyStore(store.pool(2), "shop")
                    .start()
                    .close();
            run("erase", "--subject", "ann", "--yes").assertRefused(2, "--key-store");
            environment = Map.of(
                    "WAYBILL_URL", db.url(), "WAYBILL_KEYRING", file.toString(), "WAYBILL_KEY_STORE", store.url());
            String payload = "{\"id\":\"ann\",\"name\":\"Zoë \\u009b\"}";
            assertThat(run("publish", "a.b", payload, "--schemas", schemas.toString())
                            .err())
                    .isEmpty();

            Invocation exported = run("export", "--subject", "ann");
            assertThat(exported.json().at("/events/0/data/name").asText()).isEqualTo("Zoë \u009b");
            assertThat(exported.out()).doesNotContain("\u009b");
            run(
                    "keys",
                    "promote",
                    run("keys", "add", "--json").json().get("key").asText());
            assertThat(run("keys", "rewrap").out()).contains("Moved 1 key.");
            assertThat(run("erase", "--subject", "Ann", "--dry-run").out()).contains("no key to destroy");
            run("erase", "--subject", "ann").assertRefused(2, "destroys the subject's key");

            Invocation erased = run("erase", "--subject", "ann", "--yes");
            String key = run("keys", "erased").out().strip();
            assertThat(erased.status()).isZero();
            assertThat(erased.out())
                    .contains("Destroyed the subject's key " + key, "backups of the key store", "before their type");

            Path list = Files.writeString(
                    folder.resolve("erased.txt"), "\uFEFF" + key + "\r\n\r\n", StandardCharsets.UTF_16LE);
            assertThat(run("erase", "--again", list.toString(), "--yes").out()).contains("Destroyed 1 key.");
            run("erase", "--again", file.toString(), "--yes").assertRefused(2, "not the id of a subject's key");
        }
    }

    @Test
    void aPersonIsFoundAndErasedInOneTenant() throws IOException {
        NewEvent event = NewEvent.json("a.b", "{\"taxId\":\"T1\"}").withId("e1").withKey("customer-42");
        publish(event.withTenant("acme"));
        publish(event.withTenant("beta"));
        publish(NewEvent.json("a.b", "{\"taxId\":\"T2\"}").withId("e1"));

        run("erase", "--key", "customer-42", "--yes").assertRefused(2, "Name the tenant");
        run("erase", "--key", "customer-42", "--tenant", "acme")
                .assertRefused(2, "1 event, for good. This is only for the tenant acme.");
        assertThat(run("erase", "--key", "customer-42", "--tenant", "acme", "--yes")
                        .status())
                .isZero();

        assertThat(run("events", "find", "--field", "taxId=T1", "--tenant", "acme")
                        .status())
                .isEqualTo(1);
        assertThat(run("events", "find", "--field", "taxId=T1", "--tenant", "beta", "--json")
                        .json()
                        .findValuesAsText("tenant"))
                .containsExactly("beta");
        assertThat(run("events", "find", "--field", "taxId=T2", "--json").json().findValuesAsText("tenant"))
                .containsExactly("null");
    }

    @Test
    void aSetAsideBodyThatIsSealedSaysWhyAndOpensWithTheKeyring() throws IOException {
        Schemas schemas = Schemas.builder()
                .schema("a.b", SCHEMA)
                .keyring(Keyring.fromFile(file))
                .build();
        byte[] body = "taxId: Secret 1".getBytes(StandardCharsets.UTF_8);
        try (Waybill node = Waybill.builder(pool)
                .schemas(schemas)
                .publishOnly()
                .inbox(Inbox.named("in"))
                .start()) {
            node.intake("in").accept(IncomingMessage.of(Map.of("id", "untyped"), Map.of(), null, body));
            node.intake("in").accept(IncomingMessage.of(Map.of("type", "plain"), Map.of(), null, body));
        }

        assertThat(run("set-aside", "list", "--json").json().findValuesAsText("sealed"))
                .containsExactly("true", "false");
        Invocation shut = run("set-aside", "show", "1");
        assertThat(shut.out()).doesNotContain("Secret");
        assertThat(shut.err()).contains("kept sealed", "--open");
        for (String id : List.of("1", "2")) {
            assertThat(run("set-aside", "show", id, "--open", "--payload").out())
                    .isEqualTo("taxId: Secret 1");
        }
        String other = folder.resolve("other.json").toString();
        run("keys", "create", "--keyring", other);
        run("set-aside", "show", "1", "--open", "--keyring", other).assertRefused(1, "key");
    }

    @Test
    void aMistakeIsOneLineWithoutASecret() throws IOException {
        publish(NewEvent.json("a.b", "{}"));
        String before = Files.readString(file);

        run("keys", "create", "--keyring", file.toString()).assertRefused(2, "exists");
        run("keys", "create", "--keyring", folder.resolve("no/such").toString())
                .assertRefused(2, "no such file or folder");
        run("keys", "create", "--keyring", folder.resolve("k").toString(), "--wrap-with", "no-kms://k")
                .assertRefused(2, "Tink's client");
        run("keys", "promote", "5").assertRefused(2, "no key 5");
        Invocation.of("keys", "list").assertRefused(2, "No keyring was named");
        Invocation.in(Map.of("WAYBILL_KEYRING", before), "keys", "add").assertRefused(2, "does not name a file");
        run("erase").assertRefused(2, "one of --subject, --key or --field");
        run("erase", "--field", "Secret").assertRefused(2, "NAME=VALUE");
        run("erase", "--field", "tax=Secret").assertRefused(2, "There are: [taxId]");
        assertThat(file).hasContent(before);
    }

    private Invocation run(String... arguments) {
        return Invocation.in(environment, arguments);
    }

    private void publish(NewEvent event) {
        Schemas schemas = Schemas.builder()
                .schema("a.b", SCHEMA)
                .keyring(Keyring.fromFile(file))
                .build();
        try (Waybill node = Waybill.builder(pool).schemas(schemas).publishOnly().start()) {
            node.inTransaction(tx -> tx.publish(event));
        }
    }

    private Invocation findPiped(byte[] value) {
        String[] arguments = {"events", "find", "--field", "taxId=-"};
        return Invocation.run(
                environment, new ByteArrayInputStream(value), false, new ByteArrayOutputStream(), arguments);
    }
}
