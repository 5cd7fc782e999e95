package dev.waybill.examples.invoicing;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Inbox;
import dev.waybill.PermanentFailure;
import dev.waybill.Retry;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.net.URI;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;

/** The second service. It books each invoice that comes from RabbitMQ, and then files it as an e-invoice. */
public final class Accounting {

    /** The invoice's number is not unique here, on purpose: only Waybill keeps it from being booked twice. */
    private static final String TABLE = """
            CREATE TABLE IF NOT EXISTS booking (
              id BIGINT AUTO_INCREMENT PRIMARY KEY,
              invoice INT NOT NULL, customer VARCHAR(100) NOT NULL, cents BIGINT NOT NULL)""";

    private Accounting() {}

    /** Takes the database's URL, the broker's URI, the portal's URL and the keyring's file, and runs until it is stopped. */
    public static void main(String[] arguments) throws SQLException, InterruptedException {
        HikariDataSource pool = Sql.open(arguments[0], TABLE);
        PortalClient portal = new PortalClient(URI.create(arguments[2]));

        Keyring keyring = Keyring.fromFile(Path.of(arguments[3]));
        Waybill waybill = Waybill.builder(pool)
                .schemas(Schemas.builder().classpath("schemas").keyring(keyring).build())
                .inbox(Inbox.named("from-billing")
                        .from(RabbitMq.at(arguments[1]).fromPartitions("invoices", 2)))
                .listener("books", InvoiceIssued.class, Accounting::book)
                .listener(
                        "address-check",
                        InvoiceIssued.class,
                        (event, tx) -> checkAddress(event.payload().buyer()))
                .listener(ExternalListener.named("e-invoice")
                        .on(InvoiceBooked.class, event -> portal.file(event.payload(), event.idempotencyKey()))
                        // Both are short, so that the example is. Keep the defaults for a real portal.
                        .retry(Retry.attempts(20).withDelays(Duration.ofMillis(50), Duration.ofSeconds(1)))
                        .lease(Duration.ofSeconds(2)))
                .start();

        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            waybill.close();
            pool.close();
        }));
        new CountDownLatch(1).await();
    }

    /** Careless, as error messages are: it quotes the buyer. Waybill stores and logs it without the values. */
    private static void checkAddress(Buyer buyer) {
        if (buyer.address().size() < 2) {
            throw new PermanentFailure("There is no city for " + buyer);
        }
    }

    private static void book(Event<InvoiceIssued> event, Transaction tx) throws SQLException {
        InvoiceIssued invoice = event.payload();
        Sql.execute(
                tx.connection(),
                "INSERT INTO booking (invoice, customer, cents) VALUES (?, ?, ?)",
                invoice.number(),
                invoice.customer(),
                invoice.cents());
        // So nothing is filed that was not booked.
        tx.publish(new InvoiceBooked(
                invoice.number(), invoice.cents(), invoice.buyer().taxId()));
    }
}
