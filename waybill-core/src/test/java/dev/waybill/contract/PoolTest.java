package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Event;
import dev.waybill.Listener;
import dev.waybill.Retry;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pools that are small, or set up in unusual ways. */
@Tag("slow")
class PoolTest extends Contract {

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aTinyPoolBusyWithPublishersIsSlowButNeverStuck(int size) throws Exception {
        Waybill waybill = start(node(db.pool(size))
                .listener(applying("a"))
                .listener(applying("b").grouped()));

        inParallel(4, thread -> {
            for (int i = 0; i < 50; i++) {
                publish(waybill, event(thread + "-" + i, "k" + i % 5));
            }
            return thread;
        });

        assertDelivered(200, "a", "b");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5, 10})
    void stuckListenersLeaveTheApplicationItsShare(int size) throws Exception {
        CountDownLatch finish = new CountDownLatch(1);
        CountDownLatch stuck = new CountDownLatch(size == 10 ? 4 : size / 2);
        HikariDataSource pool = db.pool(size);
        Listener listener = applying("l", (event, tx) -> {
            stuck.countDown();
            Wait.on(finish);
        });
        Waybill waybill = start(node(pool).listener(listener.lanes(32)));
        waybill.inTransaction(tx -> tx.publishAll(events(200, 200)));
        Wait.on(stuck);

        int share = Math.max(1, size * 2 / 5);
        CountDownLatch allHeld = new CountDownLatch(share);
        inParallel(
                share,
                thread -> waybill.fromTransaction(tx -> {
                    allHeld.countDown();
                    Wait.on(allHeld);
                    return thread;
                }));

        finish.countDown();
        assertDelivered(200, "l");
    }

    @Test
    void aShareLargerThanThePoolIsRefused() {
        assertThatThrownBy(() -> node(db.pool(4)).maxConnections(5).start())
                .isInstanceOf(SetupException.class)
                .hasMessageContaining("the pool has only 4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TRANSACTION_REPEATABLE_READ", "TRANSACTION_SERIALIZABLE"})
    void listenersRunAtThePoolsIsolationLevel(String level) throws Exception {
        db.execute("CREATE TABLE counter (total integer)");
        db.execute("INSERT INTO counter VALUES (0)");
        // At READ COMMITTED, lanes would overwrite each other's sums. So they would at InnoDB's REPEATABLE READ.
        String read = "SELECT total FROM counter"
                + (engine != Engine.POSTGRESQL && level.endsWith("READ") ? " FOR UPDATE" : "");
        Listener listener = applying("l", (event, tx) -> {
            int total = Integer.parseInt(Jdbc.rows(tx.connection(), read).get(0));
            Jdbc.execute(tx.connection(), "UPDATE counter SET total = ?", total + 1);
            if (event.version() == 2 && event.attempt() == 1) {
                throw new IllegalStateException("once, to send its key through the pending table");
            }
        });
        listener.retry(new Retry(100, QUICK.firstDelay(), QUICK.maxDelay()));
        backlog(listener, events(300, 20));
        for (int node = 0; node < 2; node++) {
            start(node(db.pool(config -> {
                        config.setTransactionIsolation(level);
                        config.setAutoCommit(false);
                    }))
                    .listener(listener));
        }

        awaitOnceInOrder("l", 300);
        assertThat(db.number("SELECT total FROM counter")).isEqualTo(300);
    }

    @Test
    void aSessionsTimeZoneChangesNothing() {
        AtomicReference<Event<?>> received = new AtomicReference<>();
        Waybill waybill = start(node(db.pool(config -> config.setConnectionInitSql(engine.sql.setTimeZone())))
                .listener(applying("l", (event, tx) -> {
                    received.set(event);
                    if (event.attempt() == 1) {
                        throw new IllegalStateException("once, so that a due time is used");
                    }
                })));
        Instant time = Instant.parse("2040-03-25T01:30:00.123456Z");
        publish(waybill, event("e").withTime(time));

        awaitApplied("l", "e");
        assertThat(received.get().time()).isEqualTo(time);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void connectionsGoBackAsTheyCame(boolean autoCommit) {
        Set<List<Object>> states = ConcurrentHashMap.newKeySet();
        DataSource watched = watching(db.pool(config -> config.setAutoCommit(autoCommit)), states);
        try (Waybill waybill = node(watched)
                .listener(applying("l", (event, tx) -> {
                    if (event.attempt() == 1) {
                        throw new IllegalStateException("once");
                    }
                }))
                .start()) {
            publish(waybill, event("a", "k"), event("b", "k"));
            awaitApplied("l", "a", "b");
        }
        assertThat(states).hasSize(1);
    }

    /** A node on a tiny pool hears no request to survey, so another moves the idle cursors once all has arrived. */
    private void assertDelivered(int count, String... listeners) {
        List.of(listeners).forEach(name -> awaitCount(name, count));
        List.of(listeners).forEach(name -> start(applying(name)));
        List.of(listeners).forEach(name -> awaitOnceInOrder(name, count));
    }

    /** Notes each connection's state as it is lent and as it returns, before the pool can tidy it. */
    private static DataSource watching(DataSource pool, Set<List<Object>> states) {
        return (DataSource) Proxy.newProxyInstance(
                PoolTest.class.getClassLoader(), new Class<?>[] {DataSource.class}, (self, method, arguments) -> {
                    Object result = call(pool, method, arguments);
                    if (!(result instanceof Connection connection)) {
                        return result;
                    }
                    states.add(stateOf(connection));
                    return Proxy.newProxyInstance(
                            PoolTest.class.getClassLoader(), new Class<?>[] {Connection.class}, (lent, use, values) -> {
                                if (use.getName().equals("close")) {
                                    states.add(stateOf(connection));
                                }
                                return call(connection, use, values);
                            });
                });
    }

    private static List<Object> stateOf(Connection connection) throws SQLException {
        return List.of(
                connection.getAutoCommit(),
                connection.getNetworkTimeout(),
                connection.isReadOnly(),
                connection.getTransactionIsolation());
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
