package dev.waybill.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.Listener;
import dev.waybill.NewEvent;
import dev.waybill.Retry;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.contract.Engine;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** InnoDB's ways of ending a transaction, or only a part of it, behind its owner's back. */
class MySqlTransactionsTest extends MySqlRig {
    @BeforeEach
    void createAccounts() {
        db.execute("CREATE TABLE account (id int PRIMARY KEY, balance int)");
        db.execute("INSERT INTO account VALUES (1, 0), (2, 0)");
    }

    /** With the driver's own connection, Waybill does not see the error. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenerThatSwallowsADeadlockCommitsNothingAndRunsAgain(boolean unseen) {
        AtomicInteger calls = new AtomicInteger();
        Waybill waybill = start(applying("l", (event, tx) -> {
            if (calls.incrementAndGet() == 1) {
                loseADeadlock(unseen ? driversOwn(tx.connection()) : tx.connection());
                apply("in-another-transaction", event, tx);
            }
        }));
        publish(waybill, event("e", "k"));

        awaitOnceInOrder("l", 1);
        assertThat(calls).hasValue(2);
        assertThat(applied("in-another-transaction")).isEmpty();
    }

    @Test
    void aBusinessTransactionThatSwallowsADeadlockIsNotCommittedInPart() {
        Waybill waybill = start(applying("l"));

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    loseADeadlock(tx.connection());
                    tx.publish(event("without-its-work"));
                }))
                .isInstanceOf(WaybillException.class)
                .hasMessageContainingAll("rolled back", "Deadlock");
        awaitOnceInOrder("l", 0);
    }

    @Test
    void aLockTimeoutLeavesNoHalfOfAPublishToCommit() throws SQLException {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("first", "busy"));
        try (Connection holder = db.begin();
                Connection careless = db.begin()) {
            waybill.publish(holder, event("held", "busy"));
            Jdbc.execute(careless, "SET innodb_lock_wait_timeout = 1");
            assertThatThrownBy(() -> waybill.publish(careless, event("one", "busy")))
                    .hasMessageContaining("Lock wait timeout");
            assertThatThrownBy(() -> waybill.publishAll(careless, List.of(event("two", "a"), event("three", "busy"))))
                    .hasMessageContaining("Lock wait timeout");
            careless.commit();
            holder.commit();
        }
        publish(waybill, event("one", "busy"), event("two", "a"), event("three", "busy"));

        awaitOnceInOrder("l", 5);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aPublishThatIsCancelledWhileItWaitsLeavesNoClaimAndNoTransaction(boolean autoCommit) throws Exception {
        Waybill waybill = start(applying("l"));
        publish(waybill, event("first", "busy"));
        try (Connection holder = db.begin();
                Connection impatient = db.begin()) {
            impatient.setAutoCommit(autoCommit);
            String session = Jdbc.rows(impatient, "SELECT CONNECTION_ID()").get(0);
            Callable<?> call =
                    () -> Jdbc.rows(impatient, engine.sql.longPublishCall(), TYPE, "busy", "{}", "again", null);
            waybill.publish(holder, event("held", "busy"));
            Future<?> cancelled = inBackground(call);
            awaitLockWait();
            server().administer("KILL QUERY " + session);
            assertThatThrownBy(cancelled::get).hasMessageContaining("interrupted");
            holder.commit();
            call.call();
            if (!autoCommit) {
                impatient.commit();
            }
        }

        awaitOnceInOrder("l", 3);
    }

    @Test
    void aCancelFindsAnEventThatIsNewerThanItsSnapshot() throws SQLException {
        Waybill waybill = start(node());
        waybill.inTransaction(tx -> {
            Jdbc.execute(tx.connection(), "SELECT * FROM account");
            publish(waybill, event("reminder").scheduledAfter(Duration.ofDays(1)));
            assertThat(tx.cancel("reminder")).isTrue();
        });

        assertThat(db.rows("SELECT event_id FROM waybill_scheduled UNION SELECT consumer FROM waybill_claim"))
                .containsExactly("cancelled:reminder");
    }

    @Test
    void pruningDoesNotWaitForASerializablePublisher() throws SQLException {
        Waybill waybill = start(node().logRetention(Duration.ZERO));
        try (Connection open = db.begin()) {
            open.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
            Jdbc.execute(open, engine.sql.publishCall(), TYPE, "open", "{}");
            publish(waybill, event("e", "k"));

            Wait.until(() -> waybill.operations().prune() >= 0
                    && waybill.operations().trace("e").prunedUntil() != null);
            assertThat(db.number("SELECT count(*) FROM waybill_log")).isZero();
        }
    }

    @Test
    void aTriggerLocksNoGapUnderAMixedBinlog() throws SQLException {
        start(applying("l"));
        db.execute("CREATE TRIGGER announce AFTER INSERT ON account FOR EACH ROW CALL waybill_publish('" + TYPE
                + "', NEW.id, '{}')");
        try (Connection open = db.begin();
                Connection other = db.begin()) {
            Jdbc.execute(open, "SET binlog_format = 'MIXED'");
            Jdbc.execute(open, "INSERT INTO account VALUES (3, 0)");
            Jdbc.execute(other, "INSERT INTO account VALUES (4, 0)");
            other.commit();
        }

        awaitOnceInOrder("l", 1);
    }

    @Test
    void ddlIsRefusedBecauseItWouldCommit() {
        Waybill waybill = start(applying("l", (event, tx) -> {
            Jdbc.execute(tx.connection(), "CREATE TEMPORARY TABLE IF NOT EXISTS scratch (n int)");
            if (event.id().equals("truncates")) {
                tx.connection().createStatement().execute("/* tidy up */ TRUNCATE account");
            }
        }));
        publish(waybill, event("harmless", "k"), event("truncates", "k"));

        assertThat(awaitFailed(waybill, "l").error()).contains("DDL");
        assertThat(applied("l")).containsExactly("harmless");
        assertThat(db.number("SELECT count(*) FROM account")).isEqualTo(2);
    }

    @Test
    void aProcedureThatCommitsRepeatsNothingAndIsNeverSilentAboutALoss() {
        db.execute("CREATE PROCEDURE legacy() BEGIN COMMIT; END");
        AtomicBoolean broken = new AtomicBoolean(true);
        Listener listener = applying("l", (event, tx) -> {
                    Jdbc.execute(tx.connection(), "CALL legacy()");
                    if (event.id().equals("bad") && broken.get()) {
                        throw new IllegalStateException("after half of the work");
                    }
                })
                .grouped()
                .lanes(1);
        backlog(listener, events(40, 4));
        Waybill waybill = start(listener);
        awaitOnceInOrder("l", 40);

        publish(waybill, event("bad", "k0"), event("next", "k1"));
        Wait.untilAsserted(() ->
                assertThat(waybill.health().problems().toString()).contains("committed by itself", "from position 41"));
        assertThat(applied("l")).endsWith("bad");

        broken.set(false);
        waybill.operations().pause("l");
        waybill.operations().resume("l");
        publish(waybill, event("last", "k0"));
        Wait.until(() -> applied("l").contains("last"));
        assertThat(applied("l")).doesNotHaveDuplicates();
    }

    @Test
    void aListenerHasRepeatableReadFromItsOwnFirstRead() {
        List<String> seen = new CopyOnWriteArrayList<>();
        publish(
                start(applying("l", (event, tx) -> {
                    db.execute("UPDATE account SET balance = 7");
                    seen.addAll(Jdbc.rows(tx.connection(), "SELECT balance FROM account WHERE id = 1"));
                    db.execute("UPDATE account SET balance = 8");
                    seen.addAll(Jdbc.rows(tx.connection(), "SELECT balance FROM account WHERE id = 1"));
                })),
                event("e", "k"));

        awaitApplied("l", "e");
        assertThat(seen).containsExactly("7", "7");
    }

    @Test
    void publishingKeepsTheApplicationsLastInsertId() throws SQLException {
        Waybill waybill = start(node());
        try (Connection connection = db.begin()) {
            Jdbc.execute(connection, "DO LAST_INSERT_ID(18446744073709551615)");
            waybill.publish(connection, event("one", "k"));
            waybill.publishAll(
                    connection, List.of(event("two", "k"), event("later").scheduledAfter(Duration.ZERO)));
            Jdbc.execute(connection, engine.sql.publishCall(), TYPE, "k", "{}");

            assertThat(Jdbc.rows(connection, "SELECT LAST_INSERT_ID()")).containsExactly("18446744073709551615");
        }
    }

    /** MariaDB has snapshot isolation on from 11.6.2. Under SERIALIZABLE, reads lock. */
    @Test
    void publishersOnOneKeyTakeTurnsAtTheStrictestSettings() throws Exception {
        DataSource strict = withSession(engine == Engine.MARIADB ? "innodb_snapshot_isolation = ON" : "sql_mode = ''");
        DataSource serializable = db.pool(config -> config.setTransactionIsolation("TRANSACTION_SERIALIZABLE"));
        List<Waybill> nodes = List.of(start(node(strict).listener(applying("l"))), start(node(serializable)));
        inParallel(6, thread -> {
            for (int i = 0; i < 30; i++) {
                String key = "k" + i / 10;
                int way = i % 3;
                nodes.get(thread % 2).inTransaction(tx -> {
                    Jdbc.execute(tx.connection(), "SELECT * FROM account");
                    if (way == 0) {
                        Jdbc.execute(tx.connection(), engine.sql.publishCall(), TYPE, key, "{}");
                    } else {
                        tx.publishAll(Collections.nCopies(
                                way, NewEvent.json(TYPE, "{}").withKey(key)));
                    }
                });
            }
            return thread;
        });

        awaitOnceInOrder("l", 6 * 40);
    }

    @Test
    void aReadOnlyServerSpendsNoAttempt() {
        Listener listener = applying("l").retry(Retry.attempts(1));
        backlog(listener, List.of());
        Waybill waybill = start(
                node(asUserWith("SELECT, INSERT, UPDATE, DELETE, EXECUTE")).listener(listener));
        Waybill administrator = start(node().publishOnly());

        server().administer("SET GLOBAL read_only = ON");
        try {
            Wait.until(() -> waybill.health().problems().toString().contains("read-only"));
            assertThatIllegalStateException()
                    .isThrownBy(() -> publish(waybill, event("refused")))
                    .withMessageContaining("read-only");
            administrator.inTransaction(tx -> tx.publishAll(events(20, 2)));
        } finally {
            server().administer("SET GLOBAL read_only = OFF");
        }

        awaitOnceInOrder("l", 20);
        Wait.until(() -> waybill.health().healthy());
    }

    /** InnoDB undoes the lighter transaction, so the rival makes itself heavy. */
    private void loseADeadlock(Connection connection) throws Exception {
        try (Connection rival = db.begin()) {
            Jdbc.execute(rival, """
                    INSERT INTO account
                    WITH RECURSIVE ids (id) AS (SELECT 10 UNION ALL SELECT id + 1 FROM ids WHERE id < 210)
                    SELECT id, 0 FROM ids""");
            Jdbc.execute(rival, "UPDATE account SET balance = 1 WHERE id = 1");
            Jdbc.execute(connection, "UPDATE account SET balance = 1 WHERE id = 2");
            Future<?> waiting = inBackground(() -> Jdbc.rows(rival, "UPDATE account SET balance = 1 WHERE id = 2"));
            awaitLockWait();
            assertThatThrownBy(() -> Jdbc.execute(connection, "UPDATE account SET balance = 1 WHERE id = 1"))
                    .hasMessageContaining("Deadlock");
            waiting.get();
            rival.rollback();
        }
    }

    private static Connection driversOwn(Connection connection) throws SQLException {
        return connection.isWrapperFor(org.mariadb.jdbc.Connection.class)
                ? connection.unwrap(org.mariadb.jdbc.Connection.class)
                : connection.unwrap(com.mysql.cj.jdbc.JdbcConnection.class);
    }
}
