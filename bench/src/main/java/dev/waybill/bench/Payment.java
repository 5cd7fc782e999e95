package dev.waybill.bench;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** The work: a payment row, an event of about 200 bytes, and a journal row. */
@EventType("bench.payment.made")
record Payment(long id, @EventKey String account, BigDecimal amount, String reference) {

    private static final BigDecimal AMOUNT = new BigDecimal("1234.50");
    private static final String REFERENCE = "reference ".repeat(13);

    static Payment number(long id, int accounts) {
        return new Payment(id, "account-" + id % accounts, AMOUNT, REFERENCE);
    }

    static void postAll(Connection connection, List<Payment> payments) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO journal SELECT unnest(?), ?")) {
            insert.setObject(1, payments.stream().mapToLong(Payment::id).toArray());
            insert.setBigDecimal(2, AMOUNT);
            insert.execute();
        }
    }

    void record(Connection connection) throws SQLException {
        insert(connection, "INSERT INTO payment VALUES (?, ?)");
    }

    void post(Connection connection) throws SQLException {
        insert(connection, "INSERT INTO journal VALUES (?, ?)");
    }

    private void insert(Connection connection, String sql) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(sql)) {
            insert.setLong(1, id);
            insert.setBigDecimal(2, amount);
            insert.execute();
        }
    }
}
