package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.CommitInDoubtException;
import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import dev.waybill.testing.TcpProxy;
import dev.waybill.testing.Wait;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.concurrent.Future;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** A transaction's last event travels with its commit, which nothing in the transaction may notice. */
@Tag("slow")
class CommitWithEventTest extends PostgresRig {

    private static final NewEvent KEYED = NewEvent.json(TYPE, "{}").withKey("k");

    @BeforeEach
    void createWork() {
        db.execute("CREATE TABLE work (n integer)");
    }

    @Test
    void aStatementPreparedEarlierSeesTheEvent() throws SQLException {
        publisher().inTransaction(tx -> {
            try (PreparedStatement count =
                    tx.connection().prepareStatement("INSERT INTO work SELECT count(*) FROM waybill_outbox")) {
                tx.publish(KEYED);
                count.execute();
            }
        });

        assertThat(db.rows("SELECT n FROM work")).containsExactly("1");
        assertThat(versions()).containsExactly("1");
    }

    @Test
    void aSavepointInSqlDropsIt() throws SQLException {
        publisher().inTransaction(tx -> {
            Jdbc.execute(tx.connection(), "SAVEPOINT waybill");
            tx.publish(KEYED);
            Jdbc.execute(tx.connection(), "ROLLBACK TO waybill");
            tx.publish(KEYED);
        });

        assertThat(versions()).containsExactly("1");
    }

    @Test
    void aSavepointOnTheDriversConnectionDropsIt() throws SQLException {
        publisher().inTransaction(tx -> {
            Connection driver = (Connection) tx.connection().unwrap(PGConnection.class);
            Savepoint before = driver.setSavepoint();
            tx.publish(KEYED);
            driver.rollback(before);
        });

        assertThat(versions()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"autosave=never", "autosave=conservative", "autosave=always", "preferQueryMode=simple"})
    void aChangeToTheSealedTypesCostsNeitherTheWorkNorTheEvent(String driverSetting) throws SQLException {
        start(node(db.pool(config -> config.setJdbcUrl(db.url() + "&" + driverSetting)))
                        .publishOnly())
                .inTransaction(tx -> {
                    Jdbc.execute(tx.connection(), "INSERT INTO work VALUES (7)");
                    tx.publish(KEYED);
                    db.execute("INSERT INTO waybill_sealed_type VALUES (1, 'other.type', '', '')");
                });

        assertThat(db.rows("SELECT n FROM work")).containsExactly("7");
        assertThat(versions()).containsExactly("1");
    }

    /** The error seems to be the statement's, so the caller may recover from it and count on the event. */
    @Test
    void aFailedWriteFailsTheTransactionEvenIfItsErrorIsCaught() {
        Waybill waybill = publisher();
        db.execute("ALTER TABLE waybill_outbox ADD CONSTRAINT refuses_all CHECK (false)");

        assertThatThrownBy(() -> waybill.inTransaction(tx -> {
                    Jdbc.execute(tx.connection(), "INSERT INTO work VALUES (7)");
                    Jdbc.execute(tx.connection(), "SAVEPOINT s");
                    tx.publish(KEYED);
                    assertThatThrownBy(() -> Jdbc.rows(tx.connection(), "SELECT 1"))
                            .hasMessageContaining("refuses_all");
                    Jdbc.execute(tx.connection(), "ROLLBACK TO s");
                }))
                .isInstanceOf(WaybillException.class)
                .hasMessageContainingAll("rolled back", "refuses_all");

        assertThat(db.rows("SELECT n FROM work")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"false,", "true,", "false,waybill_key", "true,waybill_key", "true,waybill_sealed_type"})
    void aWriteThatWaitedCommitsOnlyIfItsClientIsStillThere(boolean ownId, String lockedTable) throws Exception {
        TcpProxy proxy = proxy();
        Waybill gone = start(node(through(proxy)).publishOnly());
        Waybill patient = publisher();
        Future<Integer> lost;
        Future<Integer> kept;
        try (Connection holder = db.begin()) {
            patient.publish(holder, KEYED);
            if (lockedTable != null) {
                Jdbc.execute(holder, "LOCK " + lockedTable);
            }
            lost = inBackground(() -> work(gone, 1, ownId ? KEYED.withId("lost") : KEYED));
            kept = inBackground(() -> work(patient, 2, ownId ? KEYED.withId("kept") : KEYED));
            Wait.until(() -> db.number("""
                    SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
                    AND wait_event_type = 'Lock' AND query_start < now() - interval '300 ms'""") == 2);

            proxy.refuse();
            assertThatThrownBy(lost::get).hasCauseInstanceOf(CommitInDoubtException.class);
            holder.commit();
        }
        kept.get();

        // It queues behind both.
        work(patient, 3, KEYED);
        assertThat(db.rows("SELECT n FROM work ORDER BY n")).containsExactly("2", "3");
        assertThat(versions()).containsExactly("1", "2", "3");
    }

    @Test
    void itTakesOneTransactionId() throws SQLException {
        Waybill waybill = publisher();
        publish(waybill, KEYED);

        String own = waybill.fromTransaction(tx -> {
            String id = Jdbc.rows(tx.connection(), "SELECT pg_current_xact_id()::xid")
                    .get(0);
            tx.publish(KEYED);
            return id;
        });

        assertThat(db.rows("SELECT xmin FROM waybill_outbox WHERE key_version = 2"))
                .containsExactly(own);
    }

    private static int work(Waybill waybill, int number, NewEvent event) throws SQLException {
        return waybill.fromTransaction(tx -> {
            Jdbc.execute(tx.connection(), "INSERT INTO work VALUES (?)", number);
            tx.publish(event);
            return number;
        });
    }

    private Waybill publisher() {
        return start(node(db.pool(2)).publishOnly());
    }

    private List<String> versions() {
        return db.rows("SELECT key_version FROM waybill_outbox ORDER BY seq");
    }
}
