package dev.waybill.demo;

import dev.waybill.Retry;
import dev.waybill.Transaction;
import dev.waybill.Waybill;
import dev.waybill.examples.ledger.Ledger;
import java.time.Duration;
import javax.sql.DataSource;

/** The ledger on Waybill. */
record OutboxApplication(Waybill waybill) implements Application {

    static OutboxApplication start(DataSource pool, String schema, int kills) {
        return new OutboxApplication(Ledger.builder(pool)
                .schema(schema)
                // A kill can cost an innocent event one attempt, and every kill might hit the same one.
                .retry(Retry.attempts(kills + 5).withDelays(Duration.ofMillis(100), Duration.ofSeconds(1)))
                .drainTimeout(Duration.ofSeconds(1))
                .start());
    }

    @Override
    public boolean transact(Transaction.Query<Boolean, Exception> work) throws Exception {
        return waybill.fromTransaction(work);
    }

    @Override
    public void close() {
        waybill.close();
    }
}
