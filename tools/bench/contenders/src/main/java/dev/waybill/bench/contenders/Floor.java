package dev.waybill.bench.contenders;

import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Payment;
import java.sql.SQLException;
import java.util.List;

/** The same database work with no outbox: the publisher writes the journal itself. */
final class Floor implements Contender {

    private final Kit kit;
    private final boolean separate;
    private volatile boolean delivering;

    /** @param separate whether the journal gets a second transaction */
    Floor(Kit kit, boolean separate) {
        this.kit = kit;
        this.separate = separate;
    }

    @Override
    public String settings() {
        return separate
                ? "no outbox: the payment in one transaction, and then its journal row in another"
                : "no outbox: the payment alone, payment and journal together, or journal rows 200 to a transaction";
    }

    @Override
    public void publish(Business business, List<Payment> events) throws SQLException {
        Business effects = connection -> {
            for (Payment payment : delivering ? events : List.<Payment>of()) {
                kit.journal().post(connection, 0, payment);
            }
        };
        if (separate) {
            business.commit(kit.pool());
            effects.commit(kit.pool());
            return;
        }
        Business both = connection -> {
            business.run(connection);
            effects.run(connection);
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
