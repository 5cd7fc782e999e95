package dev.waybill.spring.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.EventType;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Sensitive;
import dev.waybill.Subject;
import dev.waybill.Waybill;
import dev.waybill.schema.Keyring;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

class SealingPropertiesTest {

    @EventType("customer.joined")
    record Joined(String nickName, @Sensitive String taxId) {}

    @EventType("customer.left")
    record Left(@Subject String customerId, @Sensitive String why) {}

    private final TestDatabase database = PostgresServer.shared().newDatabase();
    private final List<Object> received = new CopyOnWriteArrayList<>();
    private final WaybillCustomizer crm = builder -> builder.listener(Listener.named("crm")
            .on(Joined.class, (event, tx) -> received.add(event.payload()))
            .on("customer.moved", String.class, (event, tx) -> received.add(event.payload())));

    @AfterEach
    void dropDatabase() {
        database.close();
    }

    @Test
    void schemasAndMarksSealUnderTheApplicationsNames(@TempDir Path folder) {
        Keyring.generate().saveAs(folder.resolve("keyring.json"));
        try (var app = App.on(database)
                .bean(WaybillCustomizer.class, crm)
                .run(
                        "--spring.jackson.property-naming-strategy=SNAKE_CASE",
                        "--waybill.schemas=classpath:/customer-schemas/",
                        "--waybill.keyring=" + folder.resolve("keyring.json"))) {
            Waybill waybill = app.getBean(Waybill.class);
            assertThatThrownBy(() -> waybill.inTransaction(tx -> tx.publish(NewEvent.json("customer.moved", "{}"))))
                    .hasMessageContaining("street");

            waybill.inTransaction(tx -> tx.publishAll(List.of(
                    new Joined("ada", "DE811907980"), NewEvent.json("customer.moved", "{\"street\":\"Kings Road\"}"))));

            Wait.untilAsserted(() -> assertThat(received)
                    .containsExactlyInAnyOrder(new Joined("ada", "DE811907980"), "{\"street\":\"Kings Road\"}"));
            assertThat(database.rows("SELECT convert_from(payload, 'UTF8') FROM waybill_log")
                            .toString())
                    .contains("\"nick_name\":\"ada\"", "\"tax_id\":\"$sealed:", "\"street\":\"$sealed:")
                    .doesNotContain("DE811907980", "Kings Road");
        }
    }

    @Test
    void aSubjectsKeyJoinsTheApplicationsTransaction() {
        try (var app = App.on(database).bean(Keyring.class, Keyring.generate()).run()) {
            Waybill waybill = app.getBean(Waybill.class);
            TransactionTemplate transactions = new TransactionTemplate(app.getBean(PlatformTransactionManager.class));

            transactions.executeWithoutResult(status -> {
                waybill.subjectKeys().seal("ada", "taken back", "taxId");
                status.setRollbackOnly();
            });
            assertThat(database.number("SELECT count(*) FROM waybill_subject_key"))
                    .isZero();
            String column = transactions.execute(status -> {
                waybill.publish(new Left("ada", "Too dear."));
                return waybill.subjectKeys().seal("ada", "DE811907980", "taxId");
            });

            assertThat(database.number("SELECT count(*) FROM waybill_subject_key"))
                    .isEqualTo(1);
            transactions.setReadOnly(true);
            transactions.executeWithoutResult(status ->
                    assertThat(waybill.subjectKeys().open(column, "taxId")).contains("DE811907980"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theKeyringMayBeItsOwnTextOrABean(boolean asBean) {
        Keyring keyring = Keyring.generate();
        App app = App.on(database).bean(WaybillCustomizer.class, crm);
        try (var running =
                asBean ? app.bean(Keyring.class, keyring).run() : app.run("--waybill.keyring=" + keyring.toJson())) {
            running.getBean(Waybill.class).inTransaction(tx -> tx.publish(new Joined("ada", "DE811907980")));

            Wait.untilAsserted(() -> assertThat(received).containsExactly(new Joined("ada", "DE811907980")));
        }
    }
}
