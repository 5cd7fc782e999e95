package dev.waybill.bench.contenders;

import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Payment;
import java.sql.SQLException;
import java.util.List;

/** The same database work with no outbox: the journal is written in the publisher's own transaction. */
final class Floor implements Contender {

    private final Kit kit;
    private volatile boolean delivering;

    Floor(Kit kit) {
        this.kit = kit;
    }

    @Override
    public String settings() {
        return "no outbox: the payment alone, payment and journal together, or journal rows 200 to a transaction";
    }

    @Override
    public void publish(Business business, List<Payment> events) throws SQLException {
        Business both = connection -> {
            business.run(connection);
            for (Payment payment : delivering ? events : List.<Payment>of()) {
                kit.journal().post(connection, 0, payment);
            }
        };
        both.commit(kit.pool());
    }

    @Override
    public void deliver() {
        delivering = true;
    }

    @Override
    public void close() {}
}
