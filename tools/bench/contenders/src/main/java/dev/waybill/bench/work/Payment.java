package dev.waybill.bench.work;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;

/** A payment row, and the event that tells of it. */
@EventType(Payment.TYPE)
public record Payment(long id, @EventKey String account, BigDecimal amount, String reference) {

    public static final String TYPE = "bench.payment.made";
    public static final String SOURCE = "/bench";
    public static final BigDecimal AMOUNT = new BigDecimal("1234.50");

    /** What the payments of a run look like: over how many keys, and about how large as JSON. */
    public record Shape(int keys, int bytes) {

        public static final Shape USUAL = new Shape(1000, 200);

        private static final int BYTES_BESIDE_REFERENCE = 70;

        public Payment payment(long id) {
            String reference = "reference ".repeat((bytes - BYTES_BESIDE_REFERENCE) / 10);
            return new Payment(id, "account-" + id % keys, AMOUNT, reference);
        }

        public List<Payment> payments(int from, int to) {
            return IntStream.range(from, to).mapToObj(this::payment).toList();
        }
    }

    /** What Waybill would write, at less cost, so that a floor does not pay for it. */
    public String json() {
        return "{\"id\":" + id + ",\"account\":\"" + account + "\",\"amount\":" + amount + ",\"reference\":\""
                + reference + "\"}";
    }

    public void record(Connection connection) throws SQLException {
        try (PreparedStatement insert = connection.prepareStatement("INSERT INTO payment (id, amount) VALUES (?, ?)")) {
            insert.setLong(1, id);
            insert.setBigDecimal(2, amount);
            insert.execute();
        }
    }
}
