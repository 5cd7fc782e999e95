package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Operations;
import dev.waybill.SetupException;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

/** Data sources that hand out a connection which their caller is using. */
class ForeignTransactionTest extends Contract {
    private static final ThreadLocal<Connection> BOUND = new ThreadLocal<>();

    @Test
    void aCallThatIsLentItsCallersTransactionIsRefusedAndLeavesItOpen() throws SQLException {
        db.execute("CREATE TABLE work (n int)");
        DataSource pool = db.pool(4);
        Waybill waybill = start(node(lending(() -> BOUND.get() == null ? pool.getConnection() : BOUND.get()))
                .publishOnly());

        try (Connection own = db.begin()) {
            BOUND.set(unclosable(own));
            for (String work : new String[] {"SELECT n FROM work", "INSERT INTO work VALUES (1)"}) {
                Jdbc.execute(own, work);
                assertThatThrownBy(() -> waybill.operations().status())
                        .isInstanceOf(WaybillException.class)
                        .hasMessageContaining("did not begin");
                assertThatThrownBy(() -> publish(waybill, event("e"))).hasMessageContaining("did not begin");
            }
            assertThat(db.rows("SELECT n FROM work")).isEmpty();
            own.commit();
        } finally {
            BOUND.remove();
        }
        assertThat(db.rows("SELECT n FROM work")).containsExactly("1");
    }

    @Test
    void oneSharedConnectionServesAToolBetweenTransactionsAndNoNode() throws SQLException {
        db.execute("CREATE TABLE work (n int)");
        start(node().publishOnly()).close();
        try (Connection own = db.begin()) {
            Connection shared = unclosable(own);
            assertThat(Operations.open(lending(() -> shared), null, null)
                            .status()
                            .subscriptions())
                    .isEmpty();
            assertThatThrownBy(() -> start(node(lending(() -> shared)).publishOnly()))
                    .isInstanceOf(SetupException.class)
                    .hasMessageContaining("same connection");

            Jdbc.execute(own, "INSERT INTO work VALUES (1)");
            assertThatThrownBy(() -> Operations.open(lending(() -> own), null, null))
                    .hasMessageContaining("did not begin");
            own.rollback();
        }
        assertThat(db.rows("SELECT n FROM work")).isEmpty();
    }

    @Test
    void aWrappedPoolMayHandOverItsOwnSetUpUncommitted() {
        DataSource pool = db.pool(config -> {
            config.setAutoCommit(false);
            config.setConnectionInitSql("SELECT 1");
        });
        Waybill waybill = start(node(lending(pool::getConnection)).listener(applying("l")));

        publish(waybill, event("e"));
        awaitApplied("l", "e");
    }

    private static DataSource lending(Callable<Connection> connections) {
        return (DataSource) Proxy.newProxyInstance(
                Rig.class.getClassLoader(),
                new Class<?>[] {DataSource.class},
                (self, method, arguments) -> method.getName().equals("getConnection") ? connections.call() : false);
    }

    private static Connection unclosable(Connection target) {
        return (Connection) Proxy.newProxyInstance(
                Rig.class.getClassLoader(),
                new Class<?>[] {Connection.class},
                (self, method, arguments) -> method.getName().equals("close") ? null : call(target, method, arguments));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
