package dev.waybill.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** The work: a payment row, an event of about 200 bytes, and a journal row. */
@EventType(Payment.TYPE)
record Payment(long id, @EventKey String account, BigDecimal amount, String reference) {

    static final String TYPE = "bench.payment.made";
    static final BigDecimal AMOUNT = new BigDecimal("1234.50");

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String REFERENCE = "reference ".repeat(13);

    static Payment number(long id, int accounts) {
        return new Payment(id, "account-" + id % accounts, AMOUNT, REFERENCE);
    }

    /** The id in an event's payload, or -1 if it has none. */
    static int idIn(byte[] payload) {
        try {
            return JSON.readTree(payload).path("id").asInt(-1);
        } catch (IOException e) {
            return -1;
        }
    }

    /** What Waybill would write, at less cost, so that a floor does not pay for it. */
    String json() {
        return "{\"id\":" + id + ",\"account\":\"" + account + "\",\"amount\":" + amount + ",\"reference\":\""
                + reference + "\"}";
    }

    void record(Connection connection) throws SQLException {
        insert(connection, "INSERT INTO payment (id, amount) VALUES (?, ?)");
    }

    void post(Connection connection) throws SQLException {
        insert(connection, "INSERT INTO journal (id, amount) VALUES (?, ?)");
    }

    private void insert(Connection connection, String sql) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement(sql)) {
            insert.setLong(1, id);
            insert.setBigDecimal(2, amount);
            insert.execute();
        }
    }
}
