package dev.waybill.examples.ledger;

import dev.waybill.Transaction;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.SQLException;

/** Invoices and sales. It knows nothing of the books or the stock: it says what happened, in the same transaction. */
public final class Sales {

    private Sales() {}

    public static void addProduct(Connection connection, String sku) throws SQLException {
        Sql.update(connection, "INSERT INTO product (sku) VALUES (?)", sku);
    }

    public static void issueInvoice(Connection connection, String invoiceId, BigDecimal total) throws SQLException {
        Money.requirePositive(total);
        Sql.update(connection, "INSERT INTO invoice (id, total) VALUES (?, ?)", invoiceId, total);
    }

    public static void payInvoice(
            Transaction tx, String paymentId, String invoiceId, BigDecimal amount, String bankAccount)
            throws SQLException {
        Money.requirePositive(amount);
        int found = Sql.update(tx.connection(), """
                UPDATE invoice SET paid = paid + ?, payment_count = payment_count + 1
                WHERE id = ? AND paid + ? <= total""", amount, invoiceId, amount);
        if (found == 0) {
            throw new IllegalArgumentException(
                    "There is no invoice " + invoiceId + " with " + amount + " left to pay.");
        }
        Sql.update(tx.connection(), """
                INSERT INTO payment (id, invoice_id, number, amount, bank_account)
                SELECT ?, id, payment_count, ?, ? FROM invoice WHERE id = ?""", paymentId, amount, bankAccount, invoiceId);
        tx.publish(new InvoicePaid(paymentId, invoiceId, amount, bankAccount));
    }

    public static void sell(Transaction tx, String saleId, String sku, int quantity) throws SQLException {
        if (Sql.update(tx.connection(), "UPDATE product SET sale_count = sale_count + 1 WHERE sku = ?", sku) == 0) {
            throw new IllegalArgumentException("There is no product " + sku + ".");
        }
        Sql.update(tx.connection(), """
                INSERT INTO sale (id, sku, number, quantity)
                SELECT ?, sku, sale_count, ? FROM product WHERE sku = ?""", saleId, quantity, sku);
        tx.publish(new ProductSold(saleId, sku, quantity));
    }
}
