package dev.waybill.bench.contenders;

import com.gruelbox.transactionoutbox.Dialect;
import com.gruelbox.transactionoutbox.Instantiator;
import com.gruelbox.transactionoutbox.Persistor;
import com.gruelbox.transactionoutbox.Submitter;
import com.gruelbox.transactionoutbox.ThreadLocalContextTransactionManager;
import com.gruelbox.transactionoutbox.TransactionManager;
import com.gruelbox.transactionoutbox.TransactionOutbox;
import dev.waybill.bench.work.Business;
import dev.waybill.bench.work.Payment;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;

/** gruelbox transaction-outbox. It runs the listener in the transaction that deletes the entry, in no order. */
public final class Gruelbox implements Contender {

    /** An entry is due for a flush only some minutes after it is made, so a backlog is made in the past. */
    private static final Clock EARLIER = Clock.offset(Clock.systemUTC(), Duration.ofHours(-1));

    private final ThreadLocalContextTransactionManager transactions;
    private final ListenerThreads threads;
    private final TransactionOutbox outbox;

    /** The call that the outbox stores. */
    public interface Posting {
        void post(long id, String account, String amount, String reference) throws SQLException;
    }

    Gruelbox(Kit kit) {
        transactions = TransactionManager.fromDataSource(kit.pool());
        threads = new ListenerThreads(kit.threads());
        Posting posting = (id, account, amount, reference) -> transactions.requireTransaction(tx ->
                kit.journal().post(tx.connection(), 0, new Payment(id, account, new BigDecimal(amount), reference)));
        outbox = TransactionOutbox.builder()
                .transactionManager(transactions)
                .persistor(Persistor.forDialect(Dialect.POSTGRESQL_9))
                .instantiator(Instantiator.using(type -> posting))
                .submitter(Submitter.withExecutor(threads))
                .clockProvider(() -> threads.isOpen() ? Clock.systemUTC() : EARLIER)
                .serializeMdc(false)
                .flushBatchSize(500)
                .build();
    }

    @Override
    public String settings() {
        return Kit.jarOf(TransactionOutbox.class)
                + ", which has no ordered mode; a fixed pool; flushes of 500, and only for a backlog";
    }

    @Override
    public void publish(Business business, List<Payment> events) throws SQLException {
        transactions.inTransactionThrows(tx -> {
            business.run(tx.connection());
            Posting later = outbox.schedule(Posting.class);
            for (Payment payment : events) {
                later.post(payment.id(), payment.account(), payment.amount().toString(), payment.reference());
            }
        });
    }

    @Override
    public void deliver() {
        threads.open();
        boolean more = true;
        while (more) {
            more = outbox.flush();
        }
    }

    @Override
    public void close() {
        threads.finish();
    }
}
