package dev.waybill.demo;

import dev.waybill.Transaction;
import dev.waybill.examples.ledger.InvoicePaid;
import dev.waybill.examples.ledger.Journal;
import dev.waybill.examples.ledger.Postings;
import dev.waybill.examples.ledger.ProductSold;
import dev.waybill.examples.ledger.ProjectRecorded;
import dev.waybill.examples.ledger.Stock;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;

/** The ledger without an outbox: commit, then call the same listener code. Nothing here widens the gap between them. */
record NaiveApplication(DataSource pool) implements Application {

    @Override
    public boolean transact(Transaction.Query<Boolean, Exception> work) throws Exception {
        try (Connection connection = pool.getConnection()) {
            connection.setAutoCommit(false);
            Collecting tx = new Collecting(connection, new ArrayList<>());
            boolean result = work.run(tx);
            connection.commit();
            // From here to the next commit, the events exist only in this process's memory.
            for (Object event : tx.events()) {
                apply(connection, event);
                connection.commit();
            }
            return result;
        }
    }

    @Override
    public void close() {}

    private static void apply(Connection connection, Object event) throws SQLException {
        if (event instanceof InvoicePaid payment) {
            Journal.post(connection, Postings.of(payment));
        } else if (event instanceof ProjectRecorded project) {
            Journal.post(connection, Postings.of(project));
        } else {
            Stock.lower(connection, (ProductSold) event);
        }
    }

    private record Collecting(Connection connection, List<Object> events) implements Transaction {

        /** Nothing is ever scheduled here. */
        @Override
        public boolean cancel(String id) {
            return false;
        }

        @Override
        public boolean cancel(String source, String id) {
            return false;
        }

        @Override
        public String publish(Object event) {
            events.add(event);
            return UUID.randomUUID().toString();
        }

        @Override
        public List<String> publishAll(Collection<?> all) {
            return all.stream().map(this::publish).toList();
        }
    }
}
