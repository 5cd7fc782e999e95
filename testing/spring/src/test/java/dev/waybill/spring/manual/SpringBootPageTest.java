package dev.waybill.spring.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.ExternalEvent;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillExternalListener;
import dev.waybill.spring.WaybillListener;
import dev.waybill.spring.WaybillRetry;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Runs the manual's example, and checks that it is the one printed there. */
class SpringBootPageTest {

    interface Mailer {
        void sendReceipt(String invoiceId, String idempotencyKey);
    }

    @EventType("invoice.paid")
    record InvoicePaid(@EventKey String invoiceId, BigDecimal amount) {}

    @Service
    static class Invoices {
        @Autowired
        JdbcClient jdbc;

        @Autowired
        Waybill waybill;

        @Transactional
        void pay(String id, BigDecimal amount) {
            jdbc.sql("UPDATE invoice SET paid = true WHERE id = ?").param(id).update();
            waybill.publish(new InvoicePaid(id, amount));
        }
    }

    @Component
    static class Accounting {
        @Autowired
        JdbcClient jdbc;

        @Autowired
        Mailer mailer;

        @WaybillListener("ledger")
        void post(InvoicePaid paid) {
            jdbc.sql("INSERT INTO ledger VALUES (?, ?)")
                    .params(paid.invoiceId(), paid.amount())
                    .update();
        }

        @WaybillExternalListener(value = "receipt-mail", retry = @WaybillRetry(attempts = "20"))
        void mail(ExternalEvent<InvoicePaid> event) {
            mailer.sendReceipt(event.payload().invoiceId(), event.idempotencyKey());
        }
    }

    @Test
    void theExampleRuns() {
        List<String> mails = new CopyOnWriteArrayList<>();
        try (TestDatabase database = PostgresServer.shared().newDatabase();
                var app = App.on(database, Invoices.class, Accounting.class)
                        .bean(Mailer.class, (invoice, key) -> mails.add(invoice))
                        .run()) {
            database.execute("CREATE TABLE invoice AS SELECT 'A-1' AS id, false AS paid");
            database.execute("CREATE TABLE ledger (invoice text, amount numeric)");

            app.getBean(Invoices.class).pay("A-1", new BigDecimal("10.50"));

            Wait.untilAsserted(() -> {
                assertThat(database.rows("TABLE ledger")).containsExactly("A-1 10.50");
                assertThat(mails).containsExactly("A-1");
            });
        }
    }

    @Test
    void thePagePrintsIt() throws IOException {
        String[] parts =
                Files.readString(Path.of("../../../docs/spring/spring-boot.md")).split("```java");
        String source = Files.readString(Path.of("../src/test/java/dev/waybill/spring/manual/SpringBootPageTest.java"));

        assertThat(parts).hasSize(2);
        assertThat(source.replace("static class", "class")).containsIgnoringWhitespaces(parts[1].split("```", 2)[0]);
    }
}
