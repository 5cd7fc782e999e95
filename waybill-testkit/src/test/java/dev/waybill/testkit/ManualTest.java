package dev.waybill.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.ServiceDown;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TestDatabase;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs the manual's examples, and checks that they are the ones printed there. */
class ManualTest {

    @EventType("sales.invoice.paid")
    record InvoicePaid(@EventKey String invoiceId, BigDecimal amount) {}

    private final DataSource dataSource = Engine.POSTGRESQL.shared().pool();
    private final Journal journal = new Journal(Engine.POSTGRESQL.shared().database());
    private final Mailer mailer = new Mailer(new ArrayList<>(), new ArrayDeque<>());

    @RegisterExtension
    final WaybillExtension kit = WaybillExtension.of(() -> Waybill.builder(dataSource)
            .listener("ledger", InvoicePaid.class, (event, tx) -> journal.post(tx.connection(), event.payload()))
            .externalListener("receipt", InvoicePaid.class, event -> mailer.send(event.idempotencyKey())));

    @Test
    void aPaymentIsPosted() {
        kit.waybill().inTransaction(tx -> tx.publish(new InvoicePaid("INV-1", BigDecimal.TEN)));
        kit.assertPublished(new InvoicePaid("INV-1", BigDecimal.TEN));

        kit.deliver();

        assertThat(journal.entries()).containsExactly("INV-1 10");
    }

    @Test
    void theReceiptFollowsAnOutage() {
        kit.waybill().inTransaction(tx -> tx.publish(new InvoicePaid("INV-1", BigDecimal.TEN)));

        mailer.failNext(new ServiceDown("No route to the mail server."));
        kit.allowFailures().deliver();
        assertThat(mailer.sent()).isEmpty();

        kit.skipToRetries();

        assertThat(mailer.sent()).hasSize(1);
        kit.assertNothingFailed();
    }

    @Test
    void theManualPrintsWhatIsRun() throws IOException {
        String run = Files.readString(Path.of("src/test/java/dev/waybill/testkit/ManualTest.java"))
                + Files.readString(Path.of("../testing/spring/src/test/java/dev/waybill/spring/kit/TestKitTest.java"))
                + Files.readString(Path.of("src/test/java/dev/waybill/testkit/InMemoryTest.java"))
                + Files.readString(Path.of("../testing/spring/src/test/java/dev/waybill/spring/memory/OnH2Test.java"));

        assertThat(Pattern.compile("```java\\R(.*?)```", Pattern.DOTALL)
                        .matcher(Files.readString(Path.of("../docs/testing.md")))
                        .results())
                .hasSize(6)
                .allSatisfy(block -> assertThat(run).containsIgnoringWhitespaces(block.group(1)));
    }

    @AfterEach
    void forgetEffects() {
        journal.database().execute("DELETE FROM effect");
    }

    private record Journal(TestDatabase database) {

        void post(Connection connection, InvoicePaid paid) throws SQLException {
            Jdbc.execute(connection, "INSERT INTO effect (what) VALUES (?)", paid.invoiceId() + " " + paid.amount());
        }

        List<String> entries() {
            return database.rows("SELECT what FROM effect");
        }
    }

    private record Mailer(List<String> sent, Queue<RuntimeException> failures) {

        void failNext(RuntimeException failure) {
            failures.add(failure);
        }

        void send(String key) {
            if (!failures.isEmpty()) {
                throw failures.remove();
            }
            sent.add(key);
        }
    }
}
