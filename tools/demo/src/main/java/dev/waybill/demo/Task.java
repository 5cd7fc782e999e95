package dev.waybill.demo;

import dev.waybill.Transaction;
import dev.waybill.examples.ledger.Projects;
import dev.waybill.examples.ledger.Sales;
import java.math.BigDecimal;
import java.sql.SQLException;

/** One business transaction, which publishes exactly one event. */
interface Task {

    void run(Transaction tx) throws SQLException;

    record Payment(String id, String invoiceId, BigDecimal amount, String bankAccount) implements Task {
        @Override
        public void run(Transaction tx) throws SQLException {
            Sales.payInvoice(tx, id, invoiceId, amount, bankAccount);
        }
    }

    record Sale(String id, String sku, int quantity) implements Task {
        @Override
        public void run(Transaction tx) throws SQLException {
            Sales.sell(tx, id, sku, quantity);
        }
    }

    record Project(String id, BigDecimal cost) implements Task {
        @Override
        public void run(Transaction tx) throws SQLException {
            Projects.record(tx, id, cost);
        }
    }
}
