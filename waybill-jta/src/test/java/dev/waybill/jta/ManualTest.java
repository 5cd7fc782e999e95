package dev.waybill.jta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Waybill;
import dev.waybill.WaybillBuilder;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import jakarta.transaction.TransactionManager;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The examples on the JTA page. */
class ManualTest extends Rig {

    @EventType("invoice.paid")
    record InvoicePaid(@EventKey String invoiceId, BigDecimal amount) {}

    interface Ledger {
        void post(InvoicePaid paid) throws Exception;
    }

    @Override
    Engine engine() {
        return Engine.POSTGRESQL;
    }

    @Test
    void aPaymentIsPostedByAService() throws Exception {
        TransactionManager manager = Narayana.MANAGER;
        TransactionSynchronizationRegistry registry = Narayana.REGISTRY;
        Ledger ledger = paid -> service(paid.invoiceId() + " " + paid.amount());

        Waybill waybill = Waybill.builder(pool)
                .transactionManager(new JtaTransactions(manager, registry, pool))
                .listener("ledger", InvoicePaid.class, (event, tx) -> ledger.post(event.payload()))
                .start();
        closing(waybill);

        manager.begin(); // or be in a @Transactional method
        waybill.publish(new InvoicePaid("INV-1", new BigDecimal("12.50")));
        manager.commit();

        Wait.until(() -> effects().equals(List.of("INV-1 12.50")));
    }

    @Test
    void aListenerThatUsesOnlyItsTransactionNeedsNoModule() {
        WaybillBuilder builder = withoutModule().listener(listener((event, tx) -> {
            Jdbc.execute(tx.connection(), "INSERT INTO effect (what) VALUES (?)", event.payload());
            if (event.attempt() == 1) {
                throw new IllegalStateException("once");
            }
        }));

        builder.listenersOutsideJta();

        start(builder);
        publish("paid");
        assertEffects("paid");
    }

    @Test
    void theExamplesAreTheOnesPrinted() throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/waybill/jta/ManualTest.java"));

        assertThat(Pattern.compile("(?s)```java\\R(.*?)```")
                        .matcher(Files.readString(Path.of("../docs/jta.md")))
                        .results())
                .isNotEmpty()
                .allSatisfy(example -> assertThat(source).containsIgnoringWhitespaces(example.group(1)));
    }
}
