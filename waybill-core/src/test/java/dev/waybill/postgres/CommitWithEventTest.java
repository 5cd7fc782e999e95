package dev.waybill.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.NewEvent;
import dev.waybill.Waybill;
import dev.waybill.WaybillException;
import dev.waybill.testing.Jdbc;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** A transaction's last event travels with its commit, which nothing in the transaction may notice. */
class CommitWithEventTest extends PostgresRig {

    private static final NewEvent KEYED = NewEvent.json(TYPE, "{}").withKey("k");

    @BeforeEach
    void createWork() {
        db.execute("CREATE TABLE work (n integer)");
    }

    @Test
    void aStatementPreparedEarlierSeesTheEvent() throws SQLException {
        publisher("never").inTransaction(tx -> {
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
        publisher("never").inTransaction(tx -> {
            Jdbc.execute(tx.connection(), "SAVEPOINT waybill");
            tx.publish(KEYED);
            Jdbc.execute(tx.connection(), "ROLLBACK TO waybill");
            tx.publish(KEYED);
        });

        assertThat(versions()).containsExactly("1");
    }

    @Test
    void aSavepointOnTheDriversConnectionDropsIt() throws SQLException {
        publisher("never").inTransaction(tx -> {
            Connection driver = (Connection) tx.connection().unwrap(PGConnection.class);
            Savepoint before = driver.setSavepoint();
            tx.publish(KEYED);
            driver.rollback(before);
        });

        assertThat(versions()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"never", "conservative", "always"})
    void aChangeToTheSealedTypesCostsNeitherTheWorkNorTheEvent(String autosave) throws SQLException {
        publisher(autosave).inTransaction(tx -> {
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
        Waybill waybill = publisher("never");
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

    @Test
    void itTakesOneTransactionId() throws SQLException {
        Waybill waybill = publisher("never");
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

    private Waybill publisher(String autosave) {
        return start(node(db.pool(config -> config.addDataSourceProperty("autosave", autosave)))
                .publishOnly());
    }

    private List<String> versions() {
        return db.rows("SELECT key_version FROM waybill_outbox ORDER BY seq");
    }
}
