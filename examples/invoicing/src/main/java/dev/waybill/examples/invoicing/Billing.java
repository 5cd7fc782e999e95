package dev.waybill.examples.invoicing;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Relay;
import dev.waybill.Waybill;
import dev.waybill.rabbitmq.RabbitMq;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import java.sql.SQLException;

/** The first service. It issues invoices, and relays them to RabbitMQ. */
public final class Billing implements AutoCloseable {

    private static final String TABLE = """
            CREATE TABLE IF NOT EXISTS invoice (
              number INT PRIMARY KEY, customer VARCHAR(100) NOT NULL, cents BIGINT NOT NULL CHECK (cents > 0))""";

    private final HikariDataSource pool;
    private final Waybill waybill;

    public Billing(String databaseUrl, String brokerUri, Keyring keyring) throws SQLException {
        pool = Sql.open(databaseUrl, TABLE);
        waybill = Waybill.builder(pool)
                .schemas(Schemas.builder().classpath("schemas").keyring(keyring).build())
                .relay(Relay.named("to-accounting")
                        .types("billing.*")
                        .to(RabbitMq.at(brokerUri).toPartitions("invoices", 2)))
                .start();
    }

    /** The row and the event commit together, or neither does. */
    public void issue(int number, String customer, long cents, Buyer buyer) throws SQLException {
        waybill.inTransaction(tx -> {
            tx.publish(new InvoiceIssued(number, customer, cents, buyer));
            Sql.execute(tx.connection(), "INSERT INTO invoice VALUES (?, ?, ?)", number, customer, cents);
        });
    }

    public Waybill waybill() {
        return waybill;
    }

    @Override
    public void close() {
        waybill.close();
        pool.close();
    }
}
