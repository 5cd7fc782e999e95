package dev.waybill.quarkus.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.waybill.Waybill;
import dev.waybill.quarkus.deployment.Office.Called;
import dev.waybill.quarkus.deployment.Office.Noted;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import io.agroal.api.AgroalDataSource;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.agroal.DataSource;
import io.quarkus.narayana.jta.QuarkusTransaction;
import io.quarkus.test.QuarkusUnitTest;
import io.smallrye.health.SmallRyeHealthReporter;
import jakarta.inject.Inject;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.extension.RegisterExtension;

/** One application for all that needs a running one, since each costs Quarkus a build. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ApplicationTest {

    /** Only outside the application, whose class loader has a second copy of this class. */
    private static TestDatabase database;

    @RegisterExtension
    static final QuarkusUnitTest application = new QuarkusUnitTest()
            .withApplicationRoot(jar -> jar.addClasses(Manual.class, Office.class))
            .withConfiguration("""
                    quarkus.datasource.jdbc=false
                    quarkus.datasource.books.db-kind=postgresql
                    quarkus.datasource.books.jdbc.url=${books.url}
                    quarkus.hibernate-orm.datasource=books
                    quarkus.hibernate-orm.schema-management.strategy=create
                    waybill.datasource=books
                    waybill.source=urn:overridden
                    waybill.prefix=other_
                    %test.waybill.prefix=wb_
                    office.listener=filing
                    """)
            .setBeforeAllCustomizer(() -> {
                database = PostgresServer.shared().newDatabase();
                System.setProperty("books.url", database.url());
            })
            .setAfterAllCustomizer(ApplicationTest::theShutdownWasInOrder);

    @Inject
    Waybill waybill;

    @Inject
    @DataSource("books")
    AgroalDataSource pool;

    @Inject
    Manual.Invoices invoices;

    @Inject
    Manual.Mailer mailer;

    @Inject
    SmallRyeHealthReporter health;

    @Inject
    MeterRegistry meters;

    @Test
    void theManualsExampleRuns() throws Exception {
        rows("INSERT INTO invoice (id, paid) VALUES ('INV-1', false)");

        invoices.pay("INV-1", new BigDecimal("12.50"));

        awaitRows("SELECT invoice, amount FROM posting", "INV-1 12.50");
        Wait.untilAsserted(() -> assertThat(mailer.sent.get("INV-1")).isNotEmpty());
        assertThat(rows("SELECT id FROM invoice WHERE paid")).containsExactly("INV-1");
        String[] page = Files.readString(Path.of("../docs/quarkus.md")).split("```java");
        assertThat(page).hasSize(2);
        assertThat(Files.readString(Path.of("src/test/java/dev/waybill/quarkus/deployment/Manual.java"))
                        .replace("static class", "class"))
                .containsIgnoringWhitespaces(page[1].split("```", 2)[0]);
    }

    @Test
    void theWriteOfATransactionalServiceCommitsOnceAfterAFailedAttempt() {
        publish(new Noted("flaky"));

        awaitRows("SELECT text FROM note WHERE text LIKE 'attempt%'", "attempt 2");
    }

    @Test
    void aStartupObserverPublishesInItsOwnTransaction() {
        awaitRows("SELECT text FROM note WHERE text LIKE '%opened'", "opened");

        assertThat(logged("%opened")).containsExactly("urn:customized {\"note_text\":\"opened\"}");
    }

    @Test
    void aTenantContextThatNeedsARequestFailsOutsideOne() {
        assertThat(CompletableFuture.runAsync(() -> waybill.enterTenant("acme").close()))
                .failsWithin(Wait.DEADLINE)
                .withThrowableThat()
                .withMessageContaining("in a ThreadLocal");
    }

    @Test
    void publishingNeedsATransaction() {
        assertThatIllegalStateException()
                .isThrownBy(() -> waybill.publish(new Noted("loose")))
                .withMessageContaining("transaction");
    }

    @Test
    void theRequestContextLastsThroughTheCommitsFlush() {
        publish(new Noted("draft"));

        awaitRows("SELECT text, author FROM note WHERE author IS NOT NULL", "signed Ada");
    }

    @Test
    void eachCallHasItsInterceptorsItsOwnRequestAndTheApplicationsClasses() {
        publish(new Called("Ada"));
        Wait.until(() -> Office.seen.size() == 3);
        publish(new Called("Bob"));

        Wait.untilAsserted(() -> assertThat(Office.seen)
                .containsExactlyInAnyOrder(
                        "Ada reached nobody, intercepted: true, own classes: true",
                        "Bob reached nobody, intercepted: true, own classes: true",
                        "hung up",
                        "hung up",
                        "mock pager",
                        "mock pager"));
        assertThat(rows("SELECT name FROM wb_subscription"))
                .containsExactlyInAnyOrder("ledger", "receipt-mail", "filing", "switchboard", "pager");
    }

    @Test
    @Order(1)
    void aFailedEventDegradesHealthAndLeavesTheInstanceInService() {
        awaitHealth("{\"name\":\"waybill\",\"status\":\"UP\",\"data\":{\"status\":\"UP\"}}");

        publish(new Noted("hopeless"));

        awaitHealth("\"DEGRADED\"", "\"problems\":1");
        assertThat(health.getReadiness().getPayload().toString()).doesNotContain("filing");
        assertThat(health.getHealth().isDown()).isFalse();
        assertThat(health.getLiveness().getPayload().toString()).doesNotContain("waybill");
        Wait.until(() -> meters.get("waybill.events.failed")
                        .tag("subscription", "filing")
                        .counter()
                        .count()
                == 1);
        assertThat(meters.find("waybill.status.age").gauge()).isNotNull();
    }

    /** {@link #theShutdownWasInOrder} has the assertions. */
    @Test
    @Order(Integer.MAX_VALUE)
    void aListenerIsRunningWhenTheShutdownBegins() throws InterruptedException {
        publish(new Noted("lingering"));

        Wait.on(Office.lingering);
    }

    private static void theShutdownWasInOrder() {
        try (TestDatabase left = database) {
            List<String> notes = left.rows("SELECT text FROM note");
            assertThat(notes).doesNotContain("closed", "hopeless");
            assertThat(left.rows("SELECT key FROM wb_outbox UNION ALL SELECT key FROM wb_log"))
                    .contains("closed")
                    .filteredOn("lingering"::equals)
                    .allSatisfy(key -> assertThat(notes).contains("finished during the shutdown"));
        }
        Wait.untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("waybill")));
    }

    private void publish(Object event) {
        QuarkusTransaction.requiringNew().run(() -> waybill.publish(event));
    }

    private List<String> logged(String keys) {
        return rows("SELECT source, convert_from(payload, 'UTF8') FROM wb_log WHERE key LIKE '" + keys + "'");
    }

    private void awaitHealth(String... parts) {
        Wait.untilAsserted(
                () -> assertThat(health.getReadiness().getPayload().toString()).contains(parts));
    }

    private void awaitRows(String sql, String... expected) {
        Wait.untilAsserted(() -> assertThat(rows(sql)).containsExactly(expected));
    }

    private List<String> rows(String sql) {
        try (Connection connection = pool.getConnection()) {
            return Jdbc.rows(connection, sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }
}
