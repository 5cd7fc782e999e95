package dev.waybill.spring.diagnostics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.EventType;
import dev.waybill.NewEvent;
import dev.waybill.Sensitive;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** What a person sees when the application does not start. */
@ExtendWith(OutputCaptureExtension.class)
class FailureAnalysisTest {

    private static TestDatabase database;

    private CapturedOutput output;

    @BeforeAll
    static void createDatabase() {
        database = PostgresServer.shared().newDatabase();
    }

    @AfterAll
    static void dropDatabase() {
        database.close();
    }

    @BeforeEach
    void listen(CapturedOutput captured) {
        output = captured;
    }

    @Test
    void wrongPropertiesAreListedWithoutTheirValues() {
        Report report = failing(App.on(database).properties("waybill.cdc.pasword=hunter2", "waybill.drain-timeout=5"));

        assertThat(report.description())
                .contains(
                        "waybill.cdc.pasword: There is no such property. Did you mean password?",
                        "waybill.drain-timeout: Give a duration");
        assertThat(output.getAll()).doesNotContain("hunter2");
    }

    @Test
    void aNewListenerIsToldHowToChooseItsStart() {
        try (Waybill earlier = Waybill.builder(database.pool(4)).start()) {
            earlier.inTransaction(tx -> tx.publish(NewEvent.json("invoice.paid", "{}")));
        }

        Report report = failing(App.on(database).bean(WaybillCustomizer.class, listening("books")));

        assertThat(report.description()).contains("Events that books would now get were published before this start.");
        assertThat(report.action())
                .contains("startFrom in the listener's annotation", "waybill.subscriptions.books.start-from")
                .doesNotContain("Listener.named");
    }

    @Test
    void missingTablesUnderValidateOnlyPointToMigrations() {
        Report report = failing(App.on(database).properties("waybill.validate-only=true", "waybill.prefix=absent_"));

        assertThat(report.action()).startsWith("Run `waybill migrate`").contains("Flyway", "waybill.validate-only");
    }

    @Test
    void aPoolThatIsTooSmallIsNamedByItsProperty() {
        Report report = failing(App.on(database).properties("waybill.max-connections=11"));

        assertThat(report.description()).contains("maxConnections is 11 and the pool has only 10.");
        assertThat(report.action()).contains("waybill.max-connections", "spring.datasource.hikari.maximum-pool-size");
    }

    @Test
    void aNameThatIsUsedTwiceIsExplained() {
        Report report = failing(App.on(database)
                .bean(WaybillCustomizer.class, listening("twin"))
                .bean(WaybillCustomizer.class, listening("twin")));

        assertThat(report.description()).startsWith("Waybill cannot start.").contains("twin");
    }

    @EventType("customer.joined")
    record Joined(@Sensitive String taxId) {}

    @Test
    void aMissingKeyringIsNamedByItsProperty() {
        Report report = failing(App.on(database)
                .bean(WaybillCustomizer.class, builder -> builder.listener("crm", Joined.class, (event, tx) -> {})));

        assertThat(report.description()).contains("has no keyring");
        assertThat(report.action()).contains("waybill.keyring").doesNotContain("builder");
    }

    static class Books {
        @WaybillListener("books")
        void on(Joined first, Joined second) {}
    }

    @Test
    void aWrongListenerMethodIsNamed() {
        assertThat(failing(App.on(database, Books.class)).description()).contains("Books.on");
    }

    @Test
    void aDatabaseThatIsDownPointsToTheDataSource() throws IOException {
        try (TcpProxy network = new TcpProxy(database.server().port())) {
            network.refuse();
            String url = database.server().url(database.name(), network.port());

            Report report = failing(App.on(database).properties("spring.datasource.url=" + url));

            assertThat(report.action()).contains("spring.datasource.url", "waybill.enabled=false");
        }
    }

    @Test
    void theApplicationsOwnBugKeepsItsStackTrace() {
        App app = App.on(database).bean(WaybillCustomizer.class, builder -> Integer.parseInt("many"));

        assertThatThrownBy(app::run).hasStackTraceContaining("NumberFormatException");
        assertThat(output.getAll()).contains("at java.base/java.lang.Integer").doesNotContain("FAILED TO START");
    }

    private record Report(String description, String action) {}

    private Report failing(App app) {
        assertThat(catchThrowable(() -> app.run().close())).isNotNull();
        assertThat(output.getAll()).contains("APPLICATION FAILED TO START");
        String[] parts = output.getAll().split("\\R(Description|Action):\\R", -1);
        assertThat(parts).as("a description and an action in %s", output).hasSize(3);
        return new Report(parts[1].strip(), parts[2].strip());
    }

    private static WaybillCustomizer listening(String name) {
        return builder -> builder.listener(name, "invoice.*", (event, tx) -> {});
    }
}
