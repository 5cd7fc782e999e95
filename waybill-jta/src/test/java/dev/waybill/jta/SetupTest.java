package dev.waybill.jta;

import static dev.waybill.jta.Narayana.MANAGER;
import static dev.waybill.jta.Narayana.REGISTRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.ExternalListener;
import dev.waybill.Retry;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import jakarta.transaction.Transaction;
import jakarta.transaction.TransactionManager;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** What a node accepts at its start. */
class SetupTest extends OnEachEngine {

    @Test
    void withoutTheModuleOnlyTransactionalListenersAreRefused() {
        assertThatThrownBy(() -> start(withoutModule().listener(listener((event, tx) -> {}))))
                .isInstanceOf(SetupException.class)
                .hasMessageContainingAll(name, "waybill-jta", "listenersOutsideJta()");

        CompletableFuture<String> called = new CompletableFuture<>();
        start(withoutModule()
                .listener(ExternalListener.named(name)
                        .on(type, String.class, event -> called.complete(event.payload()))));
        publish("sent");
        assertThat(called).succeedsWithin(Wait.DEADLINE).isEqualTo("sent");
    }

    @Test
    void aPoolThatDoesNotEnlistIsRefused() throws Exception {
        List<DataSource> pools = List.of(
                pool(db.url(), plain -> {}),
                pool(db.url(), plain -> plain.connectionFactoryConfiguration().autoCommit(false)));

        for (DataSource plain : pools) {
            assertThatThrownBy(() -> start(
                            Waybill.builder(plain).transactionManager(new JtaTransactions(MANAGER, REGISTRY, plain))))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("does not enlist");
        }
    }

    @Test
    void anotherManagerThanNarayanaIsRefused() {
        assumeTrue(engine == Engine.POSTGRESQL);
        // Application servers hand out transactions of their own classes.
        Transaction foreign = proxy(
                Transaction.class, (self, method, arguments) -> method.invoke(MANAGER.getTransaction(), arguments));
        TransactionManager other = proxy(TransactionManager.class, (self, method, arguments) -> {
            Object answer = method.invoke(MANAGER, arguments);
            return answer instanceof Transaction ? foreign : answer;
        });

        assertThatThrownBy(() -> start(withoutModule().transactionManager(new JtaTransactions(other, REGISTRY, pool))))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("only with Narayana");
    }

    @Test
    void xaIsRefusedOnMySqlAndMariaDb() throws Exception {
        assumeFalse(engine.isPostgres());
        pool = pool(db.url(), settings -> {
            engine.enlist(settings);
            engine.useXa(settings);
        });

        assertThatThrownBy(() -> start(builder()))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("XA transactions on MySQL or MariaDB");
    }

    @Test
    void aPlainAgroalPoolNeedsNoModuleAndReplacesAConnectionThatIsCut() throws Exception {
        assumeTrue(engine == Engine.POSTGRESQL);
        pool = pool(db.url(), plain -> {});
        Semaphore stuck = new Semaphore(0);
        closing(stuck::release);
        assertThatThrownBy(() -> start(withoutModule().maxConnections(9))).hasMessageContaining("has only 8");
        start(withoutModule()
                .listener(listener((event, tx) -> {
                            Jdbc.execute(tx.connection(), "INSERT INTO effect (what) VALUES (?)", event.payload());
                            if (event.attempt() == 1) {
                                stuck.acquireUninterruptibly();
                            }
                        })
                        .timeout(Duration.ofMillis(500))
                        .retry(Retry.attempts(20).withDelays(Duration.ofMillis(1), Duration.ofMillis(1)))));

        publish("paid");

        Wait.until(() -> effects().equals(List.of("paid")));
        waybill.close();
        Wait.until(() -> pool.getMetrics().activeCount() == 0);
        assertThat(pool.getMetrics().flushCount()).isPositive();
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
