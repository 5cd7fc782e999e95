package dev.waybill.schema;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.Person;
import dev.waybill.PersonalData;
import dev.waybill.Sensitive;
import dev.waybill.Subject;
import dev.waybill.SubjectKeys;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the manual's examples, and checks that they are the ones that it shows. */
class ManualTest {

    @EventType("customer.joined")
    record CustomerJoined(
            @EventKey String id,
            @Sensitive String name,
            @Sensitive(blindIndex = true) String email) {}

    @EventType("invoice.sent")
    record InvoiceSent(
            @Subject String customerId,
            @Sensitive String name,
            @Sensitive String address) {}

    @EventType("money.transferred")
    record MoneyTransferred(
            @Subject("payer") String payerId,
            @Sensitive(of = "payer") String payerName,
            @Subject("payee") String payeeId,
            @Sensitive(of = "payee") String payeeName) {}

    @TempDir
    Path folder;

    @Test
    void everyExampleIsRunHere() throws IOException {
        String source = squeeze(Files.readString(Path.of("src/test/java/dev/waybill/schema/ManualTest.java")));

        assertThat(Stream.of("schemas.md", "keys.md", "personal-data.md", "subjects.md")
                        .flatMap(page -> Page.named(page).blocks("java").stream()))
                .hasSize(9)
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
    @Tag("slow")
    void aSubjectIsExportedAndErased() throws SQLException {
        Keyring keyring = Keyring.generate();
        Schemas schemas = Schemas.builder().keyring(keyring).build();
        String taxId = "DE811907980";
        try (TestDatabase db = PostgresServer.shared().newDatabase();
                Waybill waybill = Waybill.builder(db.pool(6)).schemas(schemas).start();
                Connection connection = db.pool(1).getConnection()) {
            DataSource dataSource = db.pool(1);
            Nodes.publish(waybill, new InvoiceSent("customer-42", "Ann", "Baker Street"));
            Nodes.publish(waybill, new MoneyTransferred("customer-7", "Bob", "customer-42", "Annie"));

            SubjectKeys keys = waybill.subjectKeys().in(connection);
            String sealed = keys.seal("customer-42", taxId, "customer/42/taxId");
            Optional<String> opened = keys.open(sealed, "customer/42/taxId"); // empty once the customer is erased

            PersonalData data = PersonalData.open(dataSource).as("privacy-desk");
            Person customer = Person.withSubject("customer-42", keyring);
            String json = data.export(customer);
            PersonalData.Erasure erasure = data.erase(customer, PersonalData.Undelivered.LEAVE, "Request 2026-118");

            assertThat(opened).contains(taxId);
            assertThat(json).contains("Baker Street", "Annie").doesNotContain("Bob");
            assertThat(erasure.erased()).hasSize(2);
            assertThat(keys.open(sealed, "customer/42/taxId")).isEmpty();
        }
    }

    @Test
    void theKeysCanHaveAStoreOfTheirOwn() {
        Schemas schemas = Schemas.builder().keyring(Keyring.generate()).build();
        try (TestDatabase db = PostgresServer.shared().newDatabase();
                TestDatabase store = PostgresServer.shared().newDatabase()) {
            DataSource dataSource = db.pool(6);
            DataSource keyStorePool = store.pool(2);

            WaybillBuilder builder =
                    Waybill.builder(dataSource).schemas(schemas).subjectKeyStore(keyStorePool, "customers");

            try (Waybill waybill = builder.start()) {
                Nodes.publish(waybill, new InvoiceSent("customer-42", "Ann", "Baker Street"));
            }
            assertThat(store.rows("SELECT namespace FROM waybill_subject_key WHERE wrapped IS NOT NULL"))
                    .containsExactly("customers");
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
