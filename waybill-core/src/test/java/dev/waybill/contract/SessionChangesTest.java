package dev.waybill.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Listener;
import dev.waybill.Waybill;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

/** What users' code changes in its connection's session ends with its transaction. */
class SessionChangesTest extends Contract {

    /** A schema, or a database, that every server has. */
    private static final String ELSEWHERE = "information_schema";

    private interface Change {
        void apply(Connection connection) throws SQLException;
    }

    @Test
    void eachListenerTransactionStartsAsThePoolSetItsConnectionUp() throws SQLException {
        HikariDataSource pool = setUpPool(4);
        String fresh = stateOf(pool);
        List<Change> changes = changes();
        List<String> began = new CopyOnWriteArrayList<>();
        Listener listener = applying("l", (event, tx) -> {
                    began.add(stateOf(tx.connection()));
                    int number = (int) event.version() - 1;
                    if (number < 2 * changes.size()) {
                        changes.get(number / 2).apply(tx.connection());
                        assertThat(stateOf(tx.connection())).isNotEqualTo(fresh);
                        if (number % 2 == 1 && event.attempt() == 1) {
                            throw new IllegalStateException("once, so that it rolls back");
                        }
                    }
                })
                .lanes(1);
        int count = 2 * changes.size() + 1;
        backlog(listener, events(count, 1));

        start(node(pool).listener(listener));

        awaitOnceInOrder("l", count);
        assertThat(began).hasSize(count + changes.size()).containsOnly(fresh);
    }

    @Test
    void inTransactionGivesThePoolItsConnectionBackAsItCame() throws SQLException {
        HikariDataSource pool = setUpPool(1);
        Waybill waybill = start(node(pool).publishOnly());
        String fresh = stateOf(pool) + limitsOf(pool);
        String session = sessionOf(pool);
        List<Change> changes = changes();
        changes.add(connection -> connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE));
        changes.add(connection -> connection.setNetworkTimeout(Runnable::run, 77_000));
        changes.add(sql("SET statement_timeout = '7s'", "SET innodb_lock_wait_timeout = 7"));

        for (Change change : changes) {
            waybill.inTransaction(tx -> {
                change.apply(tx.connection());
                tx.publish(event("e" + changes.indexOf(change), "k"));
            });
            assertThat(stateOf(pool) + limitsOf(pool)).isEqualTo(fresh);
            assertThatIllegalStateException()
                    .isThrownBy(() -> waybill.inTransaction(tx -> {
                        change.apply(tx.connection());
                        throw new IllegalStateException("so that it rolls back");
                    }));
            assertThat(stateOf(pool) + limitsOf(pool)).isEqualTo(fresh);
        }

        assertThat(sessionOf(pool)).as("the connection was kept").isEqualTo(session);
        assertThat(db.number("SELECT count(*) FROM waybill_outbox")).isEqualTo(changes.size());
    }

    /** Waybill sets these for a listener's transaction, so the values that it finds there are not the pool's. */
    @Test
    void aListenerThatChangesWaybillsOwnLimitsLeavesThePoolsValues() throws SQLException {
        HikariDataSource pool = setUpPool(1);
        String fresh = limitsOf(pool);
        Change change = sql(
                "SET statement_timeout = '7s'; SET idle_in_transaction_session_timeout = '7s'",
                "SET innodb_lock_wait_timeout = 7, wait_timeout = 70");
        Waybill waybill = start(node(pool).listener(applying("l", (event, tx) -> change.apply(tx.connection()))));

        publish(waybill, event("e"));

        awaitApplied("l", "e");
        assertThat(limitsOf(pool)).isEqualTo(fresh);
    }

    @Test
    void aConnectionThatCannotBePutBackIsReplaced() throws SQLException {
        HikariDataSource pool = setUpPool(1);
        Waybill waybill = start(node(pool).publishOnly());
        String fresh = stateOf(pool);
        String session = sessionOf(pool);

        waybill.inTransaction(tx -> {
            sql("RESET ALL", "SET timestamp = 1000000").apply(tx.connection());
            tx.publish(event("e"));
        });

        assertThat(sessionOf(pool)).isNotEqualTo(session);
        assertThat(stateOf(pool)).isEqualTo(fresh);
        assertThat(db.rows("SELECT event_id FROM waybill_outbox")).containsExactly("e");
    }

    private List<Change> changes() {
        return new ArrayList<>(List.of(
                connection -> {
                    connection.setSchema(ELSEWHERE);
                    connection.setCatalog(ELSEWHERE);
                },
                sql("SET search_path = " + ELSEWHERE, "USE " + ELSEWHERE),
                sql(
                        "/* local time */ set time zone 'Asia/Tokyo'",
                        "/* local time */ set @@session.time_zone = '+09:00'"),
                sql("SELECT set_config('app.tenant', 'a;b', false)", "SET @tenant = 'a,b', sql_mode = 'ANSI_QUOTES'"),
                sql(
                        "SELECT 1; SET SESSION app.tenant TO 'a'; SET ROLE pg_monitor; RESET ROLE",
                        "SET NAMES utf8mb4 COLLATE utf8mb4_bin"),
                connection -> {
                    connection.setHoldability(ResultSet.HOLD_CURSORS_OVER_COMMIT);
                    connection.setClientInfo("ApplicationName", "tenant");
                }));
    }

    private Change sql(String postgres, String mysql) {
        return connection -> Jdbc.execute(connection, either(postgres, mysql));
    }

    /** Its set-up differs from the server's defaults, and the pool itself resets none of it. */
    private HikariDataSource setUpPool(int size) {
        return db.pool(config -> {
            config.setMaximumPoolSize(size);
            config.setConnectionInitSql(either(
                    "SET search_path = public, pg_catalog; SET TIME ZONE 'Asia/Kathmandu'; SET statement_timeout = '1h'",
                    "SET time_zone = '+05:45', innodb_lock_wait_timeout = 33"));
        });
    }

    private String stateOf(Connection connection) throws SQLException {
        String query = either(
                "SELECT current_setting('search_path'), current_setting('TimeZone'), current_user,"
                        + " coalesce(current_setting('app.tenant', true), '')",
                "SELECT DATABASE(), @@time_zone, @@sql_mode, @@character_set_client, @@collation_connection, @tenant");
        return List.of(
                        Jdbc.rows(connection, query),
                        connection.getCatalog(),
                        connection.getHoldability(),
                        String.valueOf(connection.getClientInfo("ApplicationName")))
                .toString();
    }

    private String stateOf(HikariDataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return stateOf(connection);
        }
    }

    private String limitsOf(HikariDataSource pool) throws SQLException {
        String query = either(
                "SELECT current_setting('statement_timeout'), current_setting('idle_in_transaction_session_timeout')",
                "SELECT @@innodb_lock_wait_timeout, @@wait_timeout");
        try (Connection connection = pool.getConnection()) {
            return List.of(
                            Jdbc.rows(connection, query),
                            connection.getTransactionIsolation(),
                            connection.getNetworkTimeout())
                    .toString();
        }
    }

    private String sessionOf(HikariDataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection()) {
            return Jdbc.rows(connection, either("SELECT pg_backend_pid()", "SELECT CONNECTION_ID()"))
                    .get(0);
        }
    }

    private String either(String postgres, String mysql) {
        return engine == Engine.POSTGRESQL ? postgres : mysql;
    }
}
