package dev.waybill.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.zaxxer.hikari.HikariDataSource;
import dev.waybill.Event;
import dev.waybill.ExternalListener;
import dev.waybill.Failures;
import dev.waybill.Inbox;
import dev.waybill.IncomingMessage;
import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Operations;
import dev.waybill.PermanentFailure;
import dev.waybill.Replay;
import dev.waybill.Waybill;
import dev.waybill.contract.Engine;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.MySqlServer.Brand;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Drivers, their settings, and sessions that are set up in unusual ways. */
class MySqlConnectionsTest extends MySqlRig {
    private static final String AWKWARD = "'\"\\ ? %_! é😀 ";

    @ParameterizedTest
    @CsvSource({
        "MYSQL, ''",
        "MYSQL, useServerPrepStmts=true&cachePrepStmts=true&useLocalSessionState=true&useLocalTransactionState=true",
        "MYSQL, useAffectedRows=true&rewriteBatchedStatements=true&characterEncoding=ISO-8859-1&tinyInt1isBit=false",
        "MYSQL, useCursorFetch=true&defaultFetchSize=1&connectionTimeZone=Asia/Tokyo",
        "MARIADB, ''",
        "MARIADB, useServerPrepStmts=true&useAffectedRows=true&defaultFetchSize=1"
    })
    void eitherDriverWorksWithAnySettings(Brand driver, String settings) {
        String url = server().url(driver, db.name(), server().port()) + "&" + settings;
        assertEverythingWorks(db.pool(config -> config.setJdbcUrl(url)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,TRADITIONAL,HIGH_NOT_PRECEDENCE'", "sql_mode = ''"})
    void theSqlModeChangesNothing(String settings) {
        assertEverythingWorks(withSession(settings));
    }

    @Test
    void oracleModeAndSafeUpdatesChangeNothing() {
        assertEverythingWorks(
                withSession("sql_safe_updates = 1" + (engine == Engine.MARIADB ? ", sql_mode = 'ORACLE'" : "")));
    }

    @Test
    void aListenerKeepsItsSafeUpdates() {
        Waybill waybill = start(node(withSession("sql_safe_updates = 1"))
                .listener(applying("l", (event, tx) -> Jdbc.execute(tx.connection(), "DELETE FROM effect"))));
        publish(waybill, event("e"));

        assertThat(awaitFailed(waybill, "l").error()).contains("safe update mode");
    }

    @Test
    void sessionsGoBackWithTheirOwnSettings() throws SQLException {
        String settings = """
                SELECT @@wait_timeout, @@net_write_timeout, @@innodb_lock_wait_timeout, @@sql_mode, @@autocommit""";
        HikariDataSource pool = db.pool(config -> {
            config.setMaximumPoolSize(1);
            config.setConnectionInitSql(
                    "SET wait_timeout = 777, net_write_timeout = 77, innodb_lock_wait_timeout = 7, sql_mode = ''");
        });
        Listener failing = applying("l", (event, tx) -> {
            if (event.version() % 3 == 0) {
                throw new PermanentFailure("broken");
            }
        });
        Waybill waybill = start(node(pool).listener(failing.grouped()));
        waybill.inTransaction(tx -> tx.publishAll(events(60, 10)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> waybill.operations().pause("misspelt"));

        Wait.until(() -> {
            try (Connection connection = pool.getConnection()) {
                assertThat(Jdbc.rows(connection, settings)).containsExactly("777 77 7  1");
            }
            return waybill.operations().failed("l", 100).size() == 10;
        });
    }

    @Test
    void aClientThatFallsSilentLosesTheLocksOfWaybillsOwnWork() throws SQLException {
        Listener listener = applying("l").lanes(1);
        backlog(listener, events(3, 1));
        try (Connection frozen = db.begin()) {
            Jdbc.execute(
                    frozen,
                    "CALL waybill_lock_lane(1, 0, ?, 0, NULL, 1)",
                    db.number("SELECT stamp FROM waybill_cursor WHERE first_bucket = 0"));
            Jdbc.execute(frozen, "SELECT * FROM waybill_lock FOR UPDATE");
            start(listener);

            awaitOnceInOrder("l", 3);
            assertThat(frozen.isValid(5)).isFalse();
        }
    }

    @Test
    void aNodeThatGoesSilentWhileItSequencesHoldsNothing() throws Exception {
        backlog(applying("l"), List.of());
        TcpProxy proxy = proxy();
        Waybill publisher = start(node().publishOnly());
        try (Connection obstacle = db.begin()) {
            // This stops the pass with the sequencer's lock in hand.
            Jdbc.execute(obstacle, "SELECT * FROM waybill_log FOR UPDATE");
            start(node(through(proxy)));
            publish(publisher, event("first", "k"));
            awaitLockWait();
            proxy.silence();
            obstacle.rollback();
        }
        publish(start(applying("l")), event("second", "k"));

        awaitApplied("l", "first", "second");
        proxy.close();
    }

    private void assertEverythingWorks(DataSource pool) {
        List<Event<byte[]>> received = new CopyOnWriteArrayList<>();
        Listener listener = Listener.named(AWKWARD)
                .grouped()
                .on(
                        "tést.%_!.*",
                        byte[].class, (event, tx) -> {
                            if (event.id().equals("bad")) {
                                throw new PermanentFailure(AWKWARD);
                            }
                            tx.publish(NewEvent.json(TYPE, "{}").scheduledAfter(Duration.ZERO));
                            tx.publish(NewEvent.json(TYPE, "{}").withKey(event.key()));
                        });
        Waybill waybill = start(node(pool)
                .claimRetention(Duration.ofDays(8))
                .inbox(Inbox.named("in"))
                .listener(applying("next"))
                .listener(ExternalListener.named("x").on("tést.*", byte[].class, received::add))
                .listener(listener));
        byte[] payload = {0, -1, '\'', '\\', -128};
        Instant time = Instant.parse("2040-03-25T01:30:00.123456Z");
        NewEvent event =
                NewEvent.bytes("tést.%_!.😀", "x/y", payload).withKey(AWKWARD).withTime(time);
        publish(waybill, event.withId(AWKWARD), event.withId(AWKWARD));
        waybill.inTransaction(tx -> tx.publishAll(List.of(event.withId(AWKWARD), event.withId("bad"), event, event)));

        assertThat(awaitFailed(waybill, AWKWARD).error()).contains(AWKWARD);
        Operations operations = waybill.operations();
        String group = operations.failureGroups(Failures.all()).get(0).error();
        assertThat(operations.skip(Failures.of(AWKWARD).inGroup(group).errorContains(AWKWARD), AWKWARD))
                .isEqualTo(1);
        awaitCount("next", 6);
        awaitRest();
        assertThat(received).hasSize(4).allSatisfy(each -> {
            assertThat(List.of(each.type(), each.key(), each.time())).isEqualTo(List.of("tést.%_!.😀", AWKWARD, time));
            assertThat(each.payload()).isEqualTo(payload);
        });
        assertThat(fate(waybill, "bad", AWKWARD).reason()).isEqualTo(AWKWARD);
        assertThat(operations.status().subscriptions()).hasSize(3).allMatch(each -> each.backlog() == 0);
        assertThat(operations.queued(AWKWARD, 0, 10).events()).isEmpty();
        assertThat(operations.replay(Replay.from("next", Instant.EPOCH))).isEqualTo(10);
        assertThat(operations.prune()).isZero();
        waybill.intake("in").accept(IncomingMessage.of(Map.of(), Map.of(), "x/y", payload));
        long setAside = operations.setAside(0, 1).get(0).id();
        assertThat(operations.setAsideMessage(setAside).orElseThrow().body()).isEqualTo(payload);
        for (boolean first : List.of(true, false)) {
            waybill.inTransaction(tx -> {
                assertThat(waybill.guards().claim(tx.connection(), "c", "s", AWKWARD))
                        .isEqualTo(first);
                assertThat(waybill.guards().acceptIfNewer(tx.connection(), "c", AWKWARD, 1))
                        .isEqualTo(first);
            });
        }
    }
}
