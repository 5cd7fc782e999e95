package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.WaybillDataSource;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.internal.transaction.Database;
import dev.waybill.spring.testing.App;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.TestDatabase;
import dev.waybill.testing.Wait;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.LazyConnectionDataSourceProxy;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.jdbc.datasource.lookup.IsolationLevelDataSourceRouter;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Applications with proxies around their pool, or with more than one. */
class DataSourcesTest {

    static class TwoPools {
        @Bean
        @WaybillDataSource
        DataSource ours(TestDatabase database) {
            return new TransactionAwareDataSourceProxy(new LazyConnectionDataSourceProxy(database.pool(5)));
        }

        @Bean
        @Primary
        DataSource other(TestDatabase database) {
            return database.pool(2);
        }

        @Bean
        PlatformTransactionManager ourManager(@Qualifier("ours") DataSource ours) {
            return new JdbcTransactionManager(ours);
        }

        @Bean
        @Primary
        PlatformTransactionManager otherManager(DataSource other) {
            return new JdbcTransactionManager(other);
        }

        @Bean
        WaybillCustomizer journal(@Qualifier("ours") DataSource ours) {
            return builder -> builder.listener(
                    "journal",
                    Posted.class,
                    (event, tx) -> new JdbcTemplate(ours)
                            .update(
                                    "INSERT INTO entry VALUES (?)",
                                    event.payload().note() + "#" + event.version()));
        }
    }

    @Test
    void onlyTransactionsOnWaybillsDataSourceCount() {
        TestDatabase database = PostgresServer.shared().newDatabase();
        database.execute("CREATE TABLE entry (note text)");
        // The application closes the database, since that is one of its beans.
        try (var app = App.on(database, TwoPools.class)
                .bean(TestDatabase.class, database)
                .run()) {
            Waybill waybill = app.getBean(Waybill.class);
            JdbcTemplate jdbc = new JdbcTemplate(app.getBean("ours", DataSource.class));
            var ours = new TransactionTemplate(app.getBean("ourManager", PlatformTransactionManager.class));
            var other = new TransactionTemplate(app.getBean("otherManager", PlatformTransactionManager.class));

            other.executeWithoutResult(status -> {
                jdbc.execute("SELECT 1");
                assertThatIllegalStateException()
                        .isThrownBy(() -> waybill.publish(new Posted("k", "elsewhere")))
                        .withMessageContaining("no transaction");
            });
            ours.executeWithoutResult(status -> {
                jdbc.update("INSERT INTO entry VALUES ('undone')");
                other.executeWithoutResult(inner -> waybill.publish(new Posted("k", "undone")));
                // On the transaction's own connection, this would commit it.
                waybill.operations().status();
                status.setRollbackOnly();
            });
            ours.executeWithoutResult(status -> waybill.publish(new Posted("k", "kept")));

            Wait.untilAsserted(() -> assertThat(database.rows("TABLE entry")).containsExactly("kept#1"));
        }
    }

    @Test
    void theCoreBorrowsPastATransactionAwareProxy() {
        try (TestDatabase database = PostgresServer.shared().newDatabase()) {
            database.execute("CREATE TABLE entry (note text)");
            DataSource aware = new TransactionAwareDataSourceProxy(database.pool(4));
            try (Waybill waybill = Waybill.builder(aware).publishOnly().start()) {
                new TransactionTemplate(new JdbcTransactionManager(aware)).executeWithoutResult(status -> {
                    JdbcTemplate jdbc = new JdbcTemplate(aware);
                    jdbc.update("INSERT INTO entry VALUES ('undone')");
                    waybill.operations().status();
                    waybill.inTransaction(tx -> tx.publish(new Posted("k", "apart")));
                    assertThat(jdbc.queryForList("TABLE entry")).hasSize(1);
                    status.setRollbackOnly();
                });
            }

            assertThat(database.rows("TABLE entry")).isEmpty();
            assertThat(database.rows("SELECT version FROM waybill_key")).containsExactly("1");
        }
    }

    @Test
    void theStartSaysWhatIsMissingOrAmbiguous() {
        DataSource pool = new DriverManagerDataSource();
        DataSource other = new DriverManagerDataSource();

        assertRefused(Map.of(), "there is no DataSource");
        assertRefused(Map.of("a", pool, "b", other), "@WaybillDataSource");
        assertRefused(Map.of("pool", pool, "manager", new JdbcTransactionManager(other)), "No transaction manager");
        assertRefused(
                Map.of("pool", pool, "a", new JdbcTransactionManager(pool), "b", new JdbcTransactionManager(pool)),
                "among the transaction managers");
        IsolationLevelDataSourceRouter router = new IsolationLevelDataSourceRouter();
        router.setTargetDataSources(Map.of("ISOLATION_SERIALIZABLE", pool));
        router.initialize();
        assertRefused(Map.of("router", router, "manager", new JdbcTransactionManager(router)), "default target");
    }

    private static void assertRefused(Map<String, Object> beans, String reason) {
        DefaultListableBeanFactory factory = new DefaultListableBeanFactory();
        beans.forEach(factory::registerSingleton);

        assertThatThrownBy(() -> new Database(factory).builder())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(reason);
    }
}
