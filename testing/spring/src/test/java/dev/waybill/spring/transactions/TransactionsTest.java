package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.EventKey;
import dev.waybill.EventType;
import dev.waybill.Retry;
import dev.waybill.Sensitive;
import dev.waybill.schema.Keyring;
import dev.waybill.schema.Schemas;
import dev.waybill.spring.WaybillCustomizer;
import dev.waybill.spring.bank.Journal;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.testing.App;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The contracts on each manager and database. */
class TransactionsTest {

    @EventType("bank.mandated")
    record Mandate(@EventKey String account, @Sensitive String iban) {}

    @Nested
    class JpaOnPostgres extends JpaContract {
        JpaOnPostgres() {
            super(Server.POSTGRESQL);
        }

        @Override
        App application() {
            Schemas sealing = Schemas.builder().keyring(Keyring.generate()).build();
            return super.application()
                    .bean(
                            WaybillCustomizer.class,
                            builder -> builder.schemas(sealing)
                                    .listener(
                                            "mandates",
                                            Mandate.class,
                                            (event, tx) -> journal.write(
                                                    account, event.payload().iban()))
                                    .retry(Retry.attempts(1)));
        }

        @Test
        void aFlushsErrorIsStoredWithoutTheSensitiveValuesThatItQuotes() {
            database.execute("ALTER TABLE entry ADD CONSTRAINT domestic CHECK (note NOT LIKE 'XX%')");
            inTransaction(() -> waybill.publish(new Mandate(account, "XX89370400440532013000")));

            assertThat(awaitFailure()).contains("domestic", "Failing row").doesNotContain("XX89370400440532013000");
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
                            "spring.datasource.hikari.auto-commit=" + (server != Server.POSTGRESQL));
        }
    }
}
