package dev.waybill.jta;

import static dev.waybill.jta.Narayana.MANAGER;
import static dev.waybill.jta.Narayana.REGISTRY;
import static dev.waybill.jta.Narayana.transactional;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.waybill.CommitInDoubtException;
import dev.waybill.GuardedRequest;
import dev.waybill.GuardedResponse;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import jakarta.transaction.RollbackException;
import jakarta.transaction.Status;
import jakarta.transaction.Synchronization;
import jakarta.transaction.Transaction;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** An event exists if and only if the JTA transaction that published it has committed. */
class PublishingTest extends OnEachEngine {

    @Test
    void anEventSharesItsTransactionsFate() throws Exception {
        record();

        assertThatThrownBy(() -> waybill.publish(event("outside"))).hasMessageContaining("no transaction");
        MANAGER.begin();
        waybill.publish(event("rolled back"));
        MANAGER.rollback();
        MANAGER.begin();
        waybill.publish(event("marked"));
        MANAGER.setRollbackOnly();
        assertThatThrownBy(MANAGER::commit).isInstanceOf(RollbackException.class);
        transactional(() -> {
            waybill.publish(event("committed"));
            service("work");
        });

        assertEffects("work", "committed");
        assertThat(poolWarnings).isEmpty();
    }

    @Test
    void anEnlistedConnectionWillDoAndOutlivesARefusal() throws Exception {
        record();

        transactional(() -> {
            waybill.publish(event("held"));
            try (Connection own = pool.getConnection()) {
                waybill.publishAll(
                        own, List.of(event("a").withId(name + "a"), event("b").withId(name + "b")));
                assertThatThrownBy(() -> waybill.publishAll(
                                own,
                                List.of(
                                        event("c").withId(name + "c"),
                                        event("reused").withId(name + "a").withKey("another"))))
                        .isInstanceOf(IllegalArgumentException.class);
            }
        });

        assertEffects("held", "a", "b");
    }

    @Test
    void aTransactionInsideAnotherIsApartFromIt() throws Exception {
        record();

        MANAGER.begin();
        waybill.publish(event("outer"));
        waybill.inTransaction(tx -> {
            service("inner work");
            tx.publish(event("inner"));
        });
        Transaction outer = MANAGER.suspend();
        assertThatThrownBy(() -> waybill.publish(event("suspended"))).hasMessageContaining("no transaction");
        transactional(() -> waybill.publish(event("new")));
        MANAGER.resume(outer);
        waybill.publish(event("resumed"));
        MANAGER.commit();

        assertEffects("inner work", "inner", "new", "outer", "resumed");
    }

    @Test
    void workThatIsLeftSuspendedIsRolledBack() {
        record();

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    service("work");
                    tx.publish(event("event"));
                    MANAGER.suspend();
                }))
                .hasMessageContaining("rolled back");

        assertEffects();
    }

    @Test
    void aRoutersPoolThatDoesNotEnlistIsRefusedAtItsUse() throws Exception {
        DataSource plain = pool(db.url(), settings -> {});
        AtomicBoolean astray = new AtomicBoolean();
        DataSource router = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {DataSource.class},
                (self, method, arguments) -> method.invoke(astray.get() ? plain : pool, arguments));
        start(withoutModule().publishOnly().transactionManager(new JtaTransactions(MANAGER, REGISTRY, router)));
        astray.set(true);

        assertThatThrownBy(() -> transactional(() -> waybill.publish(event("alone"))))
                .hasMessageContaining("does not enlist");
    }

    @Test
    void aCallbacksEventIsWrittenOrRefused() throws Exception {
        record();
        CompletableFuture<Throwable> afterwards = new CompletableFuture<>();

        transactional(() -> {
            waybill.publish(event("work"));
            REGISTRY.registerInterposedSynchronization(beforeCompletion(() -> {
                waybill.publish(event("interposed"));
                REGISTRY.registerInterposedSynchronization(beforeCompletion(() -> waybill.publish(event("nested"))));
            }));
            MANAGER.getTransaction().registerSynchronization(beforeCompletion(() -> waybill.publish(event("plain"))));
            MANAGER.getTransaction().registerSynchronization(new Synchronization() {
                @Override
                public void beforeCompletion() {}

                @Override
                public void afterCompletion(int status) {
                    afterwards.complete(catchThrowable(() -> waybill.publish(event("after"))));
                }
            });
        });
        transactional(() -> publishAtDepth(20, "first to join"));
        transactional(() -> {
            waybill.publish(event("joined"));
            publishAtDepth(5, "deep");
        });
        assertThatThrownBy(() -> transactional(() -> {
                    waybill.publish(event("undone"));
                    publishAtDepth(20, "too deep");
                }))
                .isInstanceOf(RollbackException.class);

        assertThat(afterwards.join()).hasMessageContaining("no commit would follow");
        assertEffects("work", "plain", "interposed", "nested", "first to join", "joined", "deep");
    }

    @Test
    void waybillsOwnWorkNeitherJoinsNorEndsTheTransaction() throws Exception {
        MANAGER.begin();
        service("uncommitted");

        start(builder().inbox(Inbox.named(name)).listener(listener((event, tx) -> service(event.payload()))));
        waybill.operations().pause(name);
        waybill.intake(name)
                .accept(IncomingMessage.of(
                        Map.of("specversion", "1.0", "id", name, "source", "shop", "type", type),
                        Map.of(),
                        "text/plain",
                        "incoming".getBytes(UTF_8)));
        waybill.operations().resume(name);
        service("uncommitted too");
        Wait.until(() -> effects().contains("incoming"));
        MANAGER.rollback();

        assertEffects("incoming");
    }

    @Test
    void aGuardedRequestsServicesCommitOnce() throws Exception {
        record();
        GuardedRequest request = GuardedRequest.of("POST", "/pay", new byte[0])
                .withCaller("shop")
                .withKey(name)
                .withIsolation(Connection.TRANSACTION_SERIALIZABLE);

        for (int status : List.of(503, 201, 202)) {
            GuardedResponse answer = waybill.requestGuard().handle(request, tx -> {
                service("work " + status);
                return GuardedResponse.of(status);
            });
            assertThat(answer.status()).isEqualTo(status == 202 ? 201 : status);
        }

        assertEffects("work 201");
    }

    @Test
    void aCommitAfterASwallowedErrorFails() {
        assumeTrue(engine.isPostgres());
        record();
        Narayana.Work careless = () -> {
            waybill.publish(event("lost").withKey(name + "-other"));
            assertThatThrownBy(() -> sql("SELECT 1 / 0")).isInstanceOf(SQLException.class);
        };

        assertThatThrownBy(() -> transactional(careless)).isInstanceOf(RollbackException.class);
        assertThatThrownBy(() -> transactional(() -> {
                    waybill.publishIfNew(event("written at once").withId(name));
                    MANAGER.getTransaction()
                            .registerSynchronization(
                                    beforeCompletion(() -> assertThatThrownBy(() -> sql("SELECT 1 / 0"))
                                            .isInstanceOf(SQLException.class)));
                }))
                .isInstanceOf(RollbackException.class);
        assertThatThrownBy(() -> waybill.inTransaction(tx -> careless.run()))
                .isExactlyInstanceOf(WaybillException.class)
                .hasMessageContaining("rolled back");

        assertEffects();
    }

    @Test
    void afterTheManagersTimeoutNothingIsWritten() throws Exception {
        assumeTrue(engine == Engine.POSTGRESQL);
        record();

        MANAGER.setTransactionTimeout(2);
        try {
            assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                        Connection lent = tx.connection();
                        tx.publish(event("early"));
                        Wait.until(() -> MANAGER.getStatus() == Status.STATUS_ROLLEDBACK);

                        assertThatThrownBy(() -> Jdbc.execute(lent, "INSERT INTO effect (what) VALUES ('late')"))
                                .isInstanceOf(SQLException.class);
                        assertThatThrownBy(() -> service("late")).isInstanceOf(SQLException.class);
                        assertThatThrownBy(() -> waybill.publish(event("late"))).hasMessageContaining("timeout");
                    }))
                    .isExactlyInstanceOf(WaybillException.class)
                    .hasMessageContaining("rolled back");
        } finally {
            MANAGER.setTransactionTimeout(0);
        }

        assertEffects();
    }

    @Test
    void aCommitWhoseAnswerIsLostIsInDoubt() throws Exception {
        TcpProxy proxy = throughProxy();
        start(builder().publishOnly());

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    service("work");
                    cutCommitOf(tx.connection(), proxy);
                }))
                .isInstanceOf(CommitInDoubtException.class)
                .message()
                .doesNotContain("rolled back");

        assertThat(effects()).containsExactly("work");
    }

    @Test
    void aCommitThatTheServerRefusesIsNotInDoubt() {
        assumeTrue(engine.isPostgres());
        db.execute("CREATE TABLE " + name + " (n int UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        start(builder().publishOnly());

        assertThatThrownBy(() -> waybill.inTransaction(tx -> sql("INSERT INTO " + name + " VALUES (1), (1)")))
                .isExactlyInstanceOf(WaybillException.class)
                .hasMessageContaining("duplicate key");
    }

    /** From a callback that a callback has registered, and so on. Narayana's own registry orders them with Waybill's. */
    private void publishAtDepth(int depth, String what) {
        if (depth == 0) {
            waybill.publish(event(what));
        } else {
            Narayana.OWN_REGISTRY.registerInterposedSynchronization(
                    beforeCompletion(() -> publishAtDepth(depth - 1, what)));
        }
    }
}
