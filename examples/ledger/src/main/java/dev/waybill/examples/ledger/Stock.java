package dev.waybill.examples.ledger;

import dev.waybill.PermanentFailure;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** What is on the shelves, and the movements that explain it. */
public final class Stock {

    private Stock() {}

    public static void open(Connection connection, String sku, int quantity) throws SQLException {
        Sql.update(connection, "INSERT INTO stock (sku) VALUES (?)", sku);
        move(connection, sku, quantity, null);
    }

    /** The stock may go below zero: the sale has happened, and refusing it here would only hide the shortage. */
    public static void lower(Connection connection, ProductSold sale) throws SQLException {
        move(connection, sale.sku(), -sale.quantity(), sale.saleId());
    }

    private static void move(Connection connection, String sku, int quantity, @Nullable String saleId)
            throws SQLException {
        if (Sql.update(connection, "UPDATE stock SET on_hand = on_hand + ? WHERE sku = ?", quantity, sku) == 0) {
            throw new PermanentFailure("No stock is kept for " + sku + ".");
        }
        Sql.update(
                connection,
                "INSERT INTO stock_movement (sku, quantity, sale_id) VALUES (?, ?, ?)",
                sku,
                quantity,
                saleId);
    }
}
