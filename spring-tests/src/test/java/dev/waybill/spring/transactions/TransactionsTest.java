package dev.waybill.spring.transactions;

import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.testing.App;
import org.junit.jupiter.api.Nested;

/** The contracts on each manager and database. */
class TransactionsTest {

    @Nested
    class JpaOnPostgres extends JpaContract {
        JpaOnPostgres() {
            super(Server.POSTGRESQL);
        }
    }

    /** Here Hibernate gives its connection back inside the commit, before Spring's callbacks. */
    @Nested
    class JpaOnMySql extends JpaContract {
        JpaOnMySql() {
            super(Server.MYSQL_FAMILY);
        }

        @Override
        App application() {
            return super.application()
                    .properties(
                            "spring.datasource.hikari.maximum-pool-size=2",
                            "spring.jpa.properties.hibernate.connection.handling_mode="
                                    + "DELAYED_ACQUISITION_AND_RELEASE_AFTER_TRANSACTION");
        }
    }

    @Nested
    class JdbcOnPostgres extends OnASmallPool {
        JdbcOnPostgres() {
            super(Server.POSTGRESQL);
        }
    }

    @Nested
    class JdbcOnMySql extends OnASmallPool {
        JdbcOnMySql() {
            super(Server.MYSQL_FAMILY);
        }
    }

    abstract static class OnASmallPool extends ListeningContract {
        OnASmallPool(Server server) {
            super(server);
        }

        @Override
        App application() {
            return App.on(database, Ledger.class, Journal.OnJdbc.class)
                    .properties(
                            "spring.datasource.hikari.maximum-pool-size=2",
                            "spring.datasource.hikari.auto-commit=false");
        }
    }
}
