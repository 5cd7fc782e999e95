package dev.waybill.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.PostgresServer;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class TransactionQuirksTest extends PostgresRig {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenerThatSwallowsAnErrorHasFailed(boolean grouped) {
        Listener listener = applying("l", (event, tx) -> {
            if (event.id().equals("e40")) {
                swallowAnError(tx.connection());
            }
        });
        assertOnlyE40Fails(grouped ? listener.grouped() : listener, "no_such_table");
    }

    @Test
    void aPoolsUncommittedSetUpSurvives() {
        db.execute("CREATE SCHEMA app");
        List<String> paths = new CopyOnWriteArrayList<>();
        var pool = db.pool(config -> {
            config.setAutoCommit(false);
            config.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
            config.setConnectionInitSql("SELECT set_config('search_path', 'app, public', false)");
        });
        Waybill waybill = start(node(pool)
                .listener(applying("l", (event, tx) -> paths.addAll(Jdbc.rows(tx.connection(), "SHOW search_path")))));

        waybill.inTransaction(tx -> tx.publishAll(events(20, 20)));

        awaitCount("l", 20);
        assertThat(paths).containsOnly("app, public");
    }

    @Test
    void lanesTakeTurnsAtAHotRowUnderSnapshotIsolation() {
        db.execute("CREATE TABLE hot AS SELECT 0 AS total");
        Listener listener = applying(
                "l",
                (event, tx) ->
                        Jdbc.execute(tx.connection(), "UPDATE hot SET total = total + 1; SELECT pg_sleep(0.02)"));
        backlog(listener.retry(Retry.attempts(1)), events(200, 200));

        start(node(db.pool(config -> config.setTransactionIsolation("TRANSACTION_REPEATABLE_READ")))
                .listener(listener));

        awaitRest();
        assertThat(pending()).isEmpty();
        assertThat(db.number("SELECT total FROM hot")).isEqualTo(200);
    }

    @Test
    void aDeferredConstraintChargesOnlyTheGuiltyEventOfAGroup() {
        db.execute("CREATE TABLE once (id text UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        db.execute("INSERT INTO once VALUES ('e40')");
        assertOnlyE40Fails(
                applying("l", (event, tx) -> Jdbc.execute(tx.connection(), "INSERT INTO once VALUES (?)", event.id()))
                        .grouped(),
                "duplicate key");
    }

    @Test
    void aBusinessTransactionThatSwallowsAnErrorIsNotReportedAsCommitted() {
        Waybill waybill = start(applying("l"));
        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    tx.publish(event("e"));
                    swallowAnError(tx.connection());
                }))
                .isInstanceOf(WaybillException.class)
                .hasMessageContaining("rolled back");
    }

    @Test
    void waybillsSettingsDoNotReachTheListenerOrTheNextBorrower() throws SQLException {
        String planner = "SELECT current_setting('enable_seqscan'), current_setting('plan_cache_mode')";
        List<String> seen = new CopyOnWriteArrayList<>();
        var pool = db.pool(1);
        publish(
                start(node(pool)
                        .listener(applying("l", (event, tx) -> seen.addAll(Jdbc.rows(tx.connection(), planner))))),
                event("e"));
        awaitApplied("l", "e");

        assertThat(seen).containsExactly("on auto");
        try (Connection connection = pool.getConnection()) {
            assertThat(Jdbc.rows(
                            connection,
                            "SELECT name FROM pg_settings WHERE source = 'session' AND name ~ 'timeout|^enable'"))
                    .isEmpty();
        }
    }

    @Test
    void aDemotedPrimarySpendsNoAttemptAndIsLeftBehind() {
        Listener listener = applying("l").retry(Retry.attempts(1));
        Waybill waybill = start(node().listener(listener).pollInterval(Duration.ofMillis(100)));

        // Sessions opened from now on are read-only for as long as they last.
        PostgresServer.shared().administer("ALTER DATABASE " + db.name() + " SET default_transaction_read_only = on");
        PostgresServer.shared()
                .administer("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '" + db.name()
                        + "'");
        try (Connection writer = db.begin()) {
            Jdbc.execute(writer, "SET TRANSACTION READ WRITE");
            waybill.publishAll(writer, events(20, 2));
            writer.commit();
        } catch (SQLException e) {
            throw new AssertionError(e);
        }
        Wait.until(() -> waybill.health().problems().toString().contains("read-only"));
        PostgresServer.shared().administer("ALTER DATABASE " + db.name() + " RESET default_transaction_read_only");
        db.reconnect();

        awaitOnceInOrder("l", 20);
        Wait.until(() -> waybill.health().healthy());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "preferQueryMode=simple",
                "prepareThreshold=0",
                "prepareThreshold=-1",
                "stringtype=unspecified",
                "defaultRowFetchSize=1",
                "autosave=conservative",
                "autosave=always&cleanupSavepoints=true",
                "binaryTransfer=false",
                "options=-c%20standard_conforming_strings=off%20-c%20bytea_output=escape"
            })
    void driverSettingsChangeNothing(String setting) {
        Waybill waybill = start(node(db.pool(config -> config.setJdbcUrl(db.url() + "&" + setting)))
                .listener(applying("l", (event, tx) -> {
                            assertThat(event.payload()).asString(UTF_8).isEqualTo("{}");
                            if (event.version() == 2 && event.attempt() == 1) {
                                throw new IllegalStateException("once");
                            }
                            tx.publish(NewEvent.json("test.follow_up", "{}"));
                        })
                        .grouped())
                .listener("next", "test.follow_up", (event, tx) -> apply("next", event, tx)));

        waybill.inTransaction(tx -> tx.publishAll(events(100, 10)));
        publish(waybill, event("single", "k0"));

        awaitOnceInOrder("l", 101);
        awaitOnceInOrder("next", 101);
        assertThat(db.number("SELECT max(attempt) FROM effect")).isEqualTo(2);
    }

    @Test
    void aTriggerCanPublishItsRowAndWakeTheNodes() {
        List<String> payloads = new CopyOnWriteArrayList<>();
        start(applying("l", (event, tx) -> payloads.add(new String(event.payload(), UTF_8))));
        db.execute("CREATE TABLE invoice (id text, amount numeric)");
        db.execute("""
                CREATE FUNCTION announce() RETURNS trigger LANGUAGE plpgsql SET search_path = pg_catalog AS $$ BEGIN
                    PERFORM public.waybill_publish('test.thing.happened', NEW.id, row_to_json(NEW));
                    PERFORM public.waybill_publish('test.thing.happened', NEW.id, to_jsonb(NEW));
                    RETURN NULL;
                END $$""");
        db.execute("CREATE TRIGGER announce AFTER INSERT ON invoice FOR EACH ROW EXECUTE FUNCTION announce()");

        db.execute("INSERT INTO invoice VALUES ('4711', 10.50)");
        db.execute("SELECT waybill_wake()");

        awaitCount("l", 2);
        assertThat(payloads)
                .containsExactly("{\"id\":\"4711\",\"amount\":10.50}", "{\"id\": \"4711\", \"amount\": 10.50}");
    }

    private void assertOnlyE40Fails(Listener listener, String cause) {
        backlog(listener.lanes(1), events(60, 60));
        Waybill waybill = start(listener);

        awaitPending("e40 failed 3");
        awaitOnceInOrder("l", 59);
        assertThat(db.rows("SELECT DISTINCT attempt FROM effect")).containsExactly("1");
        assertThat(awaitFailed(waybill, "l").error()).contains(cause);
    }

    private static void swallowAnError(Connection connection) {
        assertThatThrownBy(() -> Jdbc.execute(connection, "SELECT * FROM no_such_table"))
                .isInstanceOf(SQLException.class);
    }
}
