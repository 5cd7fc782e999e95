package dev.waybill.jta;

import static dev.waybill.jta.Narayana.MANAGER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.arjuna.ats.arjuna.coordinator.TxControl;
import dev.waybill.Event;
import dev.waybill.Handler;
import dev.waybill.Retry;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import jakarta.transaction.Status;
import jakarta.transaction.Transaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A listener's claim commits in one JTA transaction with all its work. */
class ListenersTest extends OnEachEngine {

    private final Handler<String> failingOnce = (event, tx) -> {
        service(event.payload());
        if (isFirstAttempt(event)) {
            throw new IllegalStateException("once");
        }
    };

    @Test
    void outsideJtaAServicesWriteCommitsWithEachAttempt() {
        start(withoutModule().listenersOutsideJta().listener(listener(failingOnce)));

        publish("paid");

        assertEffects("paid", "paid");
    }

    @Test
    void aServicesWriteCommitsOnce() {
        listen(failingOnce);

        publish("paid");

        assertEffects("paid");
        assertThat(poolWarnings).isEmpty();
        assertThat(pool.getMetrics().flushCount()).isZero();
    }

    @Test
    void followUpEventsCommitWithTheClaimByEveryRoute() {
        listen((event, tx) -> {
            Jdbc.execute(tx.connection(), "INSERT INTO effect (what) VALUES (?)", event.payload());
            if (event.payload().equals("first")) {
                tx.publish(event("tx"));
                waybill.publish(event("node"));
                try (Connection own = pool.getConnection()) {
                    waybill.publish(own, event("connection"));
                }
                if (event.attempt() == 1) {
                    throw new IllegalStateException("once");
                }
            }
        });

        publish("first");

        Wait.until(() -> effects().contains("connection"));
        assertEffects("first", "tx", "node", "connection");
    }

    @Test
    void markingForRollbackFailsTheAttempt() {
        listen((event, tx) -> {
            service("written");
            MANAGER.setRollbackOnly();
        });

        publish("paid");

        assertThat(awaitFailed().error()).contains("rolled back", "setRollbackOnly");
        assertThat(effects()).isEmpty();
    }

    @Test
    void aSwallowedErrorFailsTheAttempt() {
        assumeTrue(engine.isPostgres());
        listen((event, tx) -> {
            service("written");
            try {
                sql("SELECT 1 / 0");
            } catch (SQLException swallowed) {
                // As careless code does.
            }
        });

        publish("paid");

        assertThat(awaitFailed().error()).contains("aborted");
        assertThat(effects()).isEmpty();
    }

    @Test
    void aListenerCannotEndOrSwapItsTransaction() {
        listen((event, tx) -> {
            service(event.payload());
            if (!isFirstAttempt(event)) {
                return;
            }
            switch (event.payload()) {
                case "commit" -> MANAGER.commit();
                case "rollback" -> MANAGER.rollback();
                case "suspend" -> MANAGER.suspend();
                default -> {
                    MANAGER.suspend();
                    MANAGER.begin();
                    service("stray");
                }
            }
        });

        List.of("commit", "rollback", "swap").forEach(this::publish);
        Wait.until(() -> effects().contains("swap"));
        assertThat(pool.getMetrics().flushCount()).isZero();
        publish("suspend");

        assertEffects("commit", "rollback", "swap", "suspend");
    }

    @Test
    void aNewTransactionInsideIsApartFromTheClaim() {
        listen((event, tx) -> {
            if (isFirstAttempt(event)) {
                Transaction outer = MANAGER.suspend();
                service("audit");
                MANAGER.resume(outer);
            }
            failingOnce.handle(event, tx);
        });

        publish("paid");

        assertEffects("audit", "paid");
    }

    @Test
    void theListenersTimeoutReplacesTheManagers() {
        CompletableFuture<List<Integer>> timeouts = new CompletableFuture<>();
        start(builder()
                .listener(listener((event, tx) -> {
                            int own = timeoutOfThreadsTransaction();
                            timeouts.complete(
                                    List.of(own, waybill.fromTransaction(inner -> timeoutOfThreadsTransaction())));
                        })
                        .timeout(Duration.ofMinutes(10))));

        publish("paid");

        assertThat(timeouts).succeedsWithin(Wait.DEADLINE);
        assertThat(timeouts.join().get(0)).isGreaterThan(600);
        assertThat(timeouts.join().get(1)).isEqualTo(TxControl.getDefaultTimeout());
    }

    @Test
    void aListenerThatIsGivenUpCanWriteNothingAndItsConnectionIsReplaced() {
        Semaphore stuck = new Semaphore(0);
        CompletableFuture<Exception> late = new CompletableFuture<>();
        start(builder()
                .listener(listener((event, tx) -> {
                            service(event.payload());
                            if (isFirstAttempt(event)) {
                                stuck.acquireUninterruptibly();
                                try {
                                    service("late");
                                    late.completeExceptionally(new AssertionError("It could write."));
                                } catch (SQLException e) {
                                    late.complete(e);
                                }
                            }
                        })
                        .timeout(Duration.ofSeconds(1))
                        .retry(Retry.attempts(20).withDelays(Duration.ofMillis(1), Duration.ofMillis(1)))));

        publish("paid");
        Wait.until(() -> effects().contains("paid"));
        stuck.release();

        assertThat(late).succeedsWithin(Wait.DEADLINE);
        assertEffects("paid");
        waybill.close();
        Wait.until(() -> pool.getMetrics().activeCount() == 0);
        assertThat(pool.getMetrics().flushCount()).isPositive();
    }

    @Test
    void aCommitWhoseAnswerIsLostIsNotRepeated() throws Exception {
        TcpProxy proxy = throughProxy();
        listen((event, tx) -> {
            service(event.payload());
            if (isFirstAttempt(event)) {
                cutCommitOf(tx.connection(), proxy);
            }
        });

        publish("paid");

        assertEffects("paid");
        assertThat(pool.getMetrics().flushCount()).isPositive();
    }

    @Test
    void noSettingLeaksToThePool() throws Exception {
        List<String> before = sessions().get(0);
        listen((event, tx) -> {
            tx.connection().setNetworkTimeout(Runnable::run, 54_321);
            Jdbc.execute(tx.connection(), engine.isPostgres() ? "SET work_mem = '7MB'" : "SET time_zone = '+03:00'");
            if (event.payload().equals("unknowable")) {
                Jdbc.execute(
                        tx.connection(),
                        engine.isPostgres() ? "SET lock_timeout = '77s'" : "SET sql_select_limit = 77 + ROW_COUNT()");
            }
            if (event.payload().equals("marked") && isFirstAttempt(event)) {
                MANAGER.setRollbackOnly();
                return;
            }
            failingOnce.handle(event, tx);
        });

        List.of("unknowable", "thrown", "marked").forEach(this::publish);

        assertEffects("unknowable", "thrown", "marked");
        waybill.close();
        assertThat(sessions()).containsOnly(before);
    }

    @Test
    void twoNodesShareTheLanes() {
        Map<String, List<Long>> versions = new ConcurrentHashMap<>();
        Handler<String> handler = (event, tx) -> {
            versions.computeIfAbsent(event.key(), key -> new ArrayList<>()).add(event.version());
            service(event.payload());
        };
        start(builder().maxConnections(3).listener(listener(handler).lanes(2)));
        start(builder().maxConnections(3).listener(listener(handler).lanes(2)));

        IntStream.range(0, 30)
                .forEach(n ->
                        waybill.inTransaction(tx -> tx.publish(event("e" + n).withKey(name + "-" + n % 3))));

        Wait.until(() -> effects().size() >= 30);
        assertThat(effects()).doesNotHaveDuplicates();
        assertThat(versions.values()).hasSize(3).containsOnly(List.of(1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 10L));
        assertThat(pool.getMetrics().flushCount()).isZero();
    }

    /** The state of every connection that the pool can lend. */
    private List<List<String>> sessions() throws SQLException {
        List<Connection> all = new ArrayList<>();
        List<List<String>> states = new ArrayList<>();
        for (long i = Math.max(1, pool.getMetrics().availableCount()); i > 0; i--) {
            Connection connection = pool.getConnection();
            all.add(connection);
            List<String> state = new ArrayList<>(Jdbc.rows(connection, engine.isPostgres() ? """
                    SELECT current_setting('work_mem'), current_setting('lock_timeout'),
                           current_setting('idle_in_transaction_session_timeout')""" : """
                    SELECT @@time_zone, @@sql_select_limit, @@wait_timeout, @@innodb_lock_wait_timeout"""));
            state.add(connection.getNetworkTimeout() + " " + connection.getAutoCommit());
            states.add(state);
        }
        for (Connection connection : all) {
            connection.close();
        }
        return states;
    }

    private static int timeoutOfThreadsTransaction() throws Exception {
        assertThat(MANAGER.getStatus()).isEqualTo(Status.STATUS_ACTIVE);
        return ((com.arjuna.ats.jta.transaction.Transaction) MANAGER.getTransaction()).getTimeout();
    }

    private static boolean isFirstAttempt(Event<String> event) {
        return event.attempt() == 1 && !event.payload().equals("end");
    }
}
