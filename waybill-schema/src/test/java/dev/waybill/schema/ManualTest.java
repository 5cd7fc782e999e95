package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Sensitive;
import dev.waybill.Waybill;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's examples, and checks that they are the ones that it shows. */
class ManualTest {

    @EventType("customer.joined")
    record CustomerJoined(
            @EventKey String id,
            @Sensitive String name,
            @Sensitive(blindIndex = true) String email) {}

    @TempDir
    Path folder;

    @Test
    void everyExampleIsRunHere() throws IOException {
        String source = squeeze(Files.readString(Path.of("src/test/java/dev/waybill/schema/ManualTest.java")));

        assertThat(Stream.of("schemas.md", "keys.md", "personal-data.md")
                        .flatMap(page -> Page.named(page).blocks("java").stream()))
                .hasSize(4)
                .allSatisfy(example -> assertThat(source).contains(squeeze(example)));
        assertThat(Path.of("src/test/resources/schemas/invoice.issued.json"))
                .hasContent(Page.named("schemas.md").blocks("json").get(0));
    }

    @Test
    void eventsAreSealedAndErased() {
        Path keyringFile = folder.resolve("keyring.json");
        Keyring keyring = Keyring.generate();
        keyring.saveAs(keyringFile);
        String email = "ann@shop.example";
        try (TestDatabase db = PostgresServer.shared().newDatabase()) {
            DataSource dataSource = db.pool(6);
            Schemas schemas = Schemas.builder()
                    .classpath("schemas")
                    .keyring(Keyring.fromFile(keyringFile))
                    .build();
            Waybill waybill = Waybill.builder(dataSource).schemas(schemas).start();
            try (waybill) {
                Nodes.publish(waybill, NewEvent.json("invoice.issued", Nodes.invoice("DE811907980")));
                Nodes.publish(waybill, new CustomerJoined("c-1", "Ann", email));
            }

            PersonalData data = PersonalData.open(dataSource).as("privacy-desk");
            Person person = Person.withField("email", email, keyring);
            PersonalData.Erasure erasure = data.erase(person, PersonalData.Undelivered.LEAVE, "Request 2026-118");

            assertThat(erasure.erased()).hasSize(1);
            assertThat(
                            db.rows(
                                    "SELECT regexp_replace(convert_from(payload, 'UTF8'), ':1:[^\"]+', ':1:', 'g') FROM waybill_log ORDER BY position"))
                    .containsExactly(
                            "{\"total\": 10.50, \"name\": \"$sealed:1:\", \"taxId\": \"$sealed:1:\"}",
                            "{\"id\":\"c-1\",\"name\":\"$erased\",\"email\":\"$erased\"}");
        }
    }

    @Test
    void theKeysServeOtherTables() {
        Keyring keyring = Keyring.generate();
        String taxId = "DE811907980";

        String sealed = keyring.seal(taxId, "customer/42/taxId");
        String opened = keyring.open(sealed, "customer/42/taxId");
        String entry = keyring.index("taxId", taxId); // store this beside it
        List<String> entries = keyring.indexes("taxId", taxId); // and search for any of these

        assertThat(opened).isEqualTo(taxId);
        assertThat(entries).containsExactly(entry);
    }

    private static String squeeze(String code) {
        return code.replaceAll("\\s+", "");
    }
}
