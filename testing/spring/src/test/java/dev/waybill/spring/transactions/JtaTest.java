package dev.waybill.spring.transactions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.arjuna.ats.internal.jta.transaction.arjunacore.TransactionSynchronizationRegistryImple;
import dev.waybill.NewEvent;
import dev.waybill.SetupException;
import dev.waybill.spring.bank.Entries;
import dev.waybill.spring.bank.Entry;
import dev.waybill.spring.bank.Ledger;
import dev.waybill.spring.bank.OnJpa;
import dev.waybill.spring.bank.Posted;
import dev.waybill.spring.bank.Standing;
import dev.waybill.spring.internal.transaction.Database;
import dev.waybill.spring.testing.App;
import dev.waybill.spring.testing.Feature;
import dev.waybill.testing.Wait;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.narayana.NarayanaTransactionIntegration;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.transaction.RollbackException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.jta.JtaTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** A JPA application whose manager is Narayana. */
class JtaTest extends Bank {

    static class OnNarayana {

        @Bean
        JtaTransactionManager transactionManager() {
            System.setProperty("ObjectStoreEnvironmentBean.objectStoreDir", "target/narayana");
            System.setProperty("CoordinatorEnvironmentBean.transactionStatusManagerEnable", "false");
            System.setProperty(
                    "CoreEnvironmentBean.processImplementationClassName",
                    "com.arjuna.ats.internal.arjuna.utils.UuidProcessId");
            JtaTransactionManager manager =
                    new JtaTransactionManager(com.arjuna.ats.jta.TransactionManager.transactionManager());
            manager.setTransactionSynchronizationRegistry(new TransactionSynchronizationRegistryImple());
            return manager;
        }

        @Bean
        AgroalDataSource dataSource(JtaTransactionManager jta, @Value("${spring.datasource.url}") String url)
                throws SQLException {
            return AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                    .metricsEnabled()
                    .connectionPoolConfiguration(pool -> pool.maxSize(6)
                            .transactionIntegration(new NarayanaTransactionIntegration(
                                    jta.getTransactionManager(), jta.getTransactionSynchronizationRegistry()))
                            .connectionFactoryConfiguration(factory -> factory.jdbcUrl(url))));
        }
    }

    JtaTest() {
        super(Server.POSTGRESQL);
    }

    @Override
    App application() {
        return App.on(database, OnNarayana.class, Ledger.class, OnJpa.class).with(Feature.JPA);
    }

    @Override
    @AfterEach
    void noConnectionHasLeaked() {
        Wait.until(() -> app.getBean(AgroalDataSource.class).getMetrics().activeCount() <= 1);
    }

    @Test
    void publishingJoinsTheTransactionByEveryRoute() {
        template().executeWithoutResult(status -> {
            publish("rolled back");
            status.setRollbackOnly();
        });
        inTransaction(() -> {
            publish("node");
            app.publishEvent(new Posted(account, "spring"));
            beforeCommit(() -> publish("callback"));
            journal.write(account, OnJpa.ANNOUNCE);
        });

        awaitEntries("announce", "node#1", "spring#2", "callback#3", "announced#4");
    }

    @Test
    void aListenersEntitiesAndCallbacksCommitOnceWithItsClaim() {
        List<List<String>> seenAfterCommit = new CopyOnWriteArrayList<>();
        ledger.after("paid", event -> {
            afterCommit(() -> seenAfterCommit.add(entries()));
            jdbc.update("INSERT INTO entry VALUES (?, ?, 'jdbc')", account, account);
            journal.write(account, OnJpa.ANNOUNCE);
            if (event.attempt() == 1) {
                app.getBean(Entries.class).flush();
                throw new IllegalStateException("once");
            }
        });

        commit("paid");

        awaitEntries("paid#1", "jdbc", "announce", "announced#2");
        Wait.until(() -> !seenAfterCommit.isEmpty());
        assertThat(seenAfterCommit).hasSize(1);
        assertThat(seenAfterCommit.get(0)).contains("paid#1");
    }

    @Test
    void aServicesFailureThatAListenerSwallowsFailsTheAttempt() {
        ledger.after("swallowed", event -> assertThatThrownBy(journal::refuse).hasMessageContaining("closed"));

        commit("swallowed");

        assertThat(awaitFailure()).startsWith("2 ").contains("rolled back");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aFlushThatFailsIsTheListenersFailure() {
        ledger.after("long", event -> journal.write(account, "x".repeat(31)));

        commit("long");

        assertThat(awaitFailure()).startsWith("2 ").contains("too long");
        assertThat(entries()).isEmpty();
    }

    @Test
    void aNewTransactionHasItsOwnEvents() {
        TransactionTemplate apart = template();
        apart.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);

        template().executeWithoutResult(status -> {
            publish("outer");
            apart.executeWithoutResult(inner -> publish("inner"));
            waybill.inTransaction(tx -> tx.publish(new Posted(account, "waybill's")));
            status.setRollbackOnly();
        });

        awaitEntries("inner#1", "waybill's#2");
    }

    @Test
    void aCallbacksTransactionExceptionLeavesNothingOnTheThread() {
        Runnable failing = () -> {
            publish("lost");
            beforeCommit(() -> {
                throw new UnexpectedRollbackException("of another transaction");
            });
        };

        assertThatThrownBy(() -> inTransaction(failing)).isInstanceOf(UnexpectedRollbackException.class);
        inTransaction(() -> {
            assertThatThrownBy(() -> waybill.inTransaction(tx -> failing.run()))
                    .isInstanceOf(UnexpectedRollbackException.class);
            publish("next");
        });

        awaitEntries("next#1");
    }

    @Test
    void aFailureAfterTheCommitIsNotCalledARollback() {
        RuntimeException later = new IllegalStateException("of another transaction", new RollbackException());

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    publish("committed");
                    afterCommit(() -> {
                        throw later;
                    });
                }))
                .isSameAs(later);

        awaitEntries("committed#1");
    }

    @Test
    void anAggregatesEventsArePublishedWithoutASave() {
        Entry entry = new Entry(account, "new");
        inTransaction(() -> app.getBean(Entries.class).save(entry));
        EntityManager entities =
                SharedEntityManagerCreator.createSharedEntityManager(app.getBean(EntityManagerFactory.class));

        inTransaction(() ->
                beforeCommit(() -> entities.find(Standing.class, entry.id()).amend("changed")));

        awaitEntries("changed", "amended#1", "flushed#2");
    }

    @Test
    void aRefusedEventFailsItsTransactionEvenIfTheErrorIsCaught() {
        assertThatThrownBy(() -> inTransaction(() -> {
                    journal.write(account, "work");
                    assertThatThrownBy(() -> app.publishEvent(NewEvent.of(new Posted("k".repeat(9999), "bad key"))))
                            .isInstanceOf(IllegalArgumentException.class);
                }))
                .hasMessageContaining("an event that was refused");

        assertThat(entries()).isEmpty();
    }

    @Test
    void whereNoCommitWouldFollowPublishingIsRefused() {
        TransactionTemplate reading = template();
        reading.setReadOnly(true);

        assertThatThrownBy(() -> publish("outside")).hasMessageContaining("no transaction");
        assertThatThrownBy(() -> reading.executeWithoutResult(status -> publish("reading")))
                .hasMessageContaining("read-only");
        assertThatThrownBy(() -> inTransaction(() -> afterCommit(() -> app.publishEvent(new Posted(account, "late")))))
                .hasMessageContaining("Cannot publish");
    }

    @Test
    void withoutTheModuleTheErrorNamesIt() {
        DefaultListableBeanFactory beans = new DefaultListableBeanFactory();
        beans.registerSingleton("pool", app.getBean(DataSource.class));
        beans.registerSingleton("jta", app.getBean(JtaTransactionManager.class));
        beans.setBeanClassLoader(ClassLoader.getPlatformClassLoader());

        assertThatThrownBy(() -> new Database(beans).builder())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("dev.waybill:waybill-jta");
    }
}
