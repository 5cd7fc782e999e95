package dev.waybill.bench.contenders;

import dev.waybill.bench.work.Business;
import javax.sql.DataSource;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The publisher's transaction, for peers that join one of Spring's. */
final class SpringTransactions {

    private final TransactionTemplate transactions;
    private final JdbcTemplate jdbc;

    SpringTransactions(DataSource pool) {
        transactions = new TransactionTemplate(new DataSourceTransactionManager(pool));
        jdbc = new JdbcTemplate(pool);
    }

    void run(Business business, Runnable publishing) {
        transactions.executeWithoutResult(status -> {
            jdbc.execute((ConnectionCallback<Boolean>) connection -> {
                business.run(connection);
                return true;
            });
            publishing.run();
        });
    }
}
