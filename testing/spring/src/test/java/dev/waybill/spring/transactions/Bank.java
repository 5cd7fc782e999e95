package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Waybill;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** One running application for all tests of a class. Each test has an account of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class Bank {

    final Server server;
    TestDatabase database;
    ConfigurableApplicationContext app;
    Waybill waybill;
    Ledger ledger;
    Journal journal;
    JdbcTemplate jdbc;
    String account;

    Bank(Server server) {
        this.server = server;
    }

    abstract App application();

    @BeforeAll
    void start() {
        database = server.newDatabase();
        database.execute("CREATE TABLE entry (id varchar(36) PRIMARY KEY, account varchar(40), note varchar(30))");
        app = application().run();
        waybill = app.getBean(Waybill.class);
        ledger = app.getBean(Ledger.class);
        journal = app.getBean(Journal.class);
        jdbc = app.getBean(JdbcTemplate.class);
    }

    @BeforeEach
    void openAccount() {
        account = UUID.randomUUID().toString();
    }

    /** On PostgreSQL a node keeps one, to hear other nodes, if its pool is large enough. */
    @AfterEach
    void noConnectionHasLeaked() {
        HikariDataSource pool = app.getBean(HikariDataSource.class);
        int kept = pool.getMaximumPoolSize() > 2 && server == Server.POSTGRESQL ? 1 : 0;
        Wait.until(() -> pool.getHikariPoolMXBean().getActiveConnections() <= kept);
    }

    @AfterAll
    void stop() {
        if (app != null) {
            app.close();
        }
        if (database != null) {
            database.close();
        }
    }

    TransactionTemplate template() {
        return new TransactionTemplate(app.getBean(PlatformTransactionManager.class));
    }

    void inTransaction(Runnable work) {
        template().executeWithoutResult(status -> work.run());
    }

    /** In the current transaction. */
    void publish(String note) {
        waybill.publish(new Posted(account, note));
    }

    void commit(String note) {
        inTransaction(() -> publish(note));
    }

    List<String> entries() {
        return database.rows("SELECT note FROM entry WHERE account = ?", account);
    }

    void awaitEntries(String... notes) {
        Wait.untilAsserted(() -> assertThat(entries()).containsExactlyInAnyOrder(notes));
    }

    /** Waits for an event of the account to be FAILED, and returns its attempts and its error. */
    String awaitFailure() {
        String sql = "SELECT attempts, error FROM waybill_pending WHERE state = 'failed' AND order_key = ?";
        Wait.until(() -> !database.rows(sql, account).isEmpty());
        return database.rows(sql, account).get(0);
    }

    static void beforeCommit(Runnable callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void beforeCommit(boolean readOnly) {
                callback.run();
            }
        });
    }

    static void afterCommit(Runnable callback) {
        TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                callback.run();
            }
        });
    }
}
